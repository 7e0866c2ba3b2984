package io.rowsync.source.db;

import static java.util.Objects.requireNonNull;

import io.rowsync.source.db.Column.Trait;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Reads what tables exist and how they are defined, with only the SELECT privilege. */
public final class Catalog {
  private static final Pattern ENUM_LABEL = Pattern.compile("'((?:[^']|'')*+)'");
  private static final Pattern BIT_WIDTH = Pattern.compile("bit\\((\\d+)\\)");

  private final Database database;

  public Catalog(Database database) {
    this.database = database;
  }

  /** The database named in the URL; empty if it names none. */
  public String defaultDatabase() throws SQLException {
    return database.rows(Sql.of("SELECT DATABASE()")).get(0).text(0);
  }

  /** Every table that the user can see outside the server's own databases; no views. */
  public List<TableName> tables() throws SQLException {
    Sql sql =
        Sql.of(
            """
            SELECT table_schema, table_name FROM information_schema.tables
            WHERE table_type IN ('BASE TABLE', 'SYSTEM VERSIONED')
              AND table_schema NOT IN ('mysql', 'sys', 'information_schema', 'performance_schema')
            """);
    return database.rows(sql).stream()
        .map(row -> new TableName(row.text(0), row.text(1)))
        .sorted(Comparator.comparing(TableName::toString))
        .toList();
  }

  /** Describes a table or view; fails as a SELECT would if it is missing or forbidden. */
  public Table table(TableName name) throws SQLException {
    List<Row> indexParts = database.rows(Sql.of("SHOW INDEX FROM " + name.quoted()));
    Set<String> indexed = new HashSet<>();
    for (Row part : indexParts) {
      if (part.text(3).equals("1")) {
        indexed.add(part.text(4));
      }
    }
    Set<String> checks = checkConstraints(name);
    Map<String, Column> columns = new LinkedHashMap<>();
    for (Row row : database.rows(Sql.of("SHOW COLUMNS FROM " + name.quoted()))) {
      String columnName = row.text(0);
      // MariaDB's JSON is LONGTEXT under a check.
      boolean json =
          row.text(1).equals("longtext")
              && checks.contains("json_valid(" + Sql.quote(columnName) + ")");
      columns.put(
          columnName,
          column(
              columnName, json ? "json" : row.text(1), row.text(5), indexed.contains(columnName)));
    }
    return new Table(name, List.copyOf(columns.values()), key(indexParts, columns));
  }

  /** The statistics' figure, which can be far off. */
  public long estimatedRows(TableName name) throws SQLException {
    Sql sql =
        Sql.of(
            "SELECT COALESCE(MAX(table_rows), 0) FROM information_schema.tables WHERE table_schema = ? AND table_name = ?",
            name.database(),
            name.name());
    return Long.parseLong(database.rows(sql).get(0).text(0));
  }

  private Set<String> checkConstraints(TableName name) throws SQLException {
    if (!database.isMariaDb()) {
      return Set.of();
    }
    Sql sql =
        Sql.of(
            "SELECT check_clause FROM information_schema.check_constraints"
                + " WHERE constraint_schema = ? AND table_name = ?",
            name.database(),
            name.name());
    return database.rows(sql).stream().map(row -> row.text(0)).collect(Collectors.toSet());
  }

  private static Column column(String name, String typeName, String extra, boolean indexed) {
    Matcher bits = BIT_WIDTH.matcher(typeName);
    SqlType type = SqlType.of(typeName, bits.matches() ? Integer.parseInt(bits.group(1)) : 0);
    String notes = extra.toLowerCase(Locale.ROOT);
    Set<Trait> traits = EnumSet.noneOf(Trait.class);
    Map.of(
            Trait.AUTO_INCREMENT, notes.contains("auto_increment"),
            Trait.STAMPED_ON_UPDATE, notes.contains("on update"),
            Trait.INVISIBLE, notes.contains("invisible"),
            Trait.MICROSECONDS, type.isClock() && typeName.contains("(6)"),
            Trait.INDEXED, indexed)
        .forEach(
            (trait, holds) -> {
              if (holds) {
                traits.add(trait);
              }
            });
    return new Column(name, type, type == SqlType.ENUM ? labels(typeName) : List.of(), traits);
  }

  private static List<String> labels(String enumType) {
    return ENUM_LABEL
        .matcher(enumType)
        .results()
        .map(label -> label.group(1).replace("''", "'").replace("\\\\", "\\"))
        .toList();
  }

  /** The server lists the primary key first, then the unique keys. */
  private static List<Column> key(List<Row> indexParts, Map<String, Column> columns) {
    Map<String, List<Row>> uniqueKeys = new LinkedHashMap<>();
    for (Row part : indexParts) {
      if (part.text(1).equals("0")) {
        uniqueKeys.computeIfAbsent(part.text(2), index -> new ArrayList<>()).add(part);
      }
    }
    for (List<Row> parts : uniqueKeys.values()) {
      if (parts.stream().allMatch(p -> columns.containsKey(p.text(4)) && p.text(9).isEmpty())) {
        return parts.stream().map(part -> requireNonNull(columns.get(part.text(4)))).toList();
      }
    }
    return List.of();
  }
}
