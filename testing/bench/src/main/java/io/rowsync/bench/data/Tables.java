package io.rowsync.bench.data;

import static io.rowsync.bench.data.RowGenerator.number;
import static io.rowsync.bench.data.RowGenerator.word;
import static java.util.stream.Collectors.joining;

import io.rowsync.bench.data.RowGenerator.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Datasets with one document for each row. */
public final class Tables {
  private Tables() {}

  /** One table of 8 columns. */
  public static Dataset narrow(long rows) {
    return of("narrow_" + rows, List.of("narrow"), rows, narrowColumns());
  }

  /** One table of 41 columns. */
  public static Dataset wide(long rows) {
    return of("wide_" + rows, List.of("wide"), rows, wideColumns());
  }

  /** Many tables shaped like {@link #narrow}. */
  public static Dataset many(int tables, long rowsEach) {
    List<String> names = IntStream.rangeClosed(1, tables).mapToObj(i -> "small" + i).toList();
    return of("many_" + tables + "_" + rowsEach, names, rowsEach, narrowColumns());
  }

  /** The same as {@link #narrow}, for a scenario that changes every row. */
  public static Dataset scratch(long rows) {
    return of("scratch_" + rows, List.of("narrow"), rows, narrowColumns());
  }

  /** The same as {@link #narrow}, for a scenario that deletes rows, and filled in less time. */
  public static Dataset large(long rows) {
    return new Dataset(
        "large_" + rows,
        generator -> generator.largeTable("narrow", rows, narrowColumns()),
        List.of(Document.ofTable("narrow")),
        Map.of("table.include.list", "narrow"));
  }

  /** A table of 50 rows, and beside it a document whose query takes 5 ms for each of its rows. */
  public static Dataset besideSlowQuery(long slowRows) {
    return new Dataset(
        "slow_" + slowRows,
        generator -> {
          generator.table("small", 50, narrowColumns());
          generator.table("slow", slowRows, narrowColumns());
        },
        List.of(
            Document.ofTable("small"),
            new Document("slow", "slow", "SELECT id, quantity, 0 AS slept FROM slow")),
        Map.of(
            "table.include.list", "small",
            "documents", "slow",
            "documents.slow.query", "SELECT id, quantity, SLEEP(0.005) AS slept FROM slow"));
  }

  static Dataset of(String database, List<String> tables, long rows, List<Column> columns) {
    return new Dataset(
        database,
        generator -> tables.forEach(table -> generator.table(table, rows, columns)),
        tables.stream().map(Document::ofTable).toList(),
        Map.of("table.include.list", String.join(",", tables)));
  }

  static List<Column> narrowColumns() {
    return List.of(
        Column.id(),
        new Column(
            "name", "VARCHAR(255)", "CONCAT_WS(' ', %s, %s, n)".formatted(word("a"), word("b"))),
        new Column("quantity", "INT", number("quantity", 1_000)),
        new Column("price", "DECIMAL(10, 2)", number("price", 100_000) + " / 100"),
        new Column("created_by", "VARCHAR(64)", word("by")),
        new Column("updated_by", "VARCHAR(64)", "NULL"),
        Column.dateTime("created_at", "n"),
        Column.tracking("DATETIME", 3));
  }

  private static List<Column> wideColumns() {
    var columns = new ArrayList<>(List.of(Column.id()));
    for (String name : names("s", 20)) {
      String value = "CONCAT(%s, '-', %s)".formatted(word(name), number("x" + name, 5_000));
      columns.add(new Column(name, "VARCHAR(64)", value));
    }
    for (String name : names("n", 10)) {
      columns.add(new Column(name, "INT", number(name, 100_000)));
    }
    for (String name : names("m", 4)) {
      columns.add(new Column(name, "DECIMAL(12, 2)", number(name, 10_000_000) + " / 100"));
    }
    for (String name : names("d", 4)) {
      columns.add(Column.dateTime(name, number(name, 200_000_000)));
    }
    String words = names("w", 12).stream().map(RowGenerator::word).collect(joining(", "));
    columns.add(new Column("note", "TEXT", "CONCAT_WS(' ', " + words + ")"));
    columns.add(Column.tracking("DATETIME", 3));
    return columns;
  }

  private static List<String> names(String prefix, int count) {
    return IntStream.range(0, count).mapToObj(i -> prefix + i).toList();
  }
}
