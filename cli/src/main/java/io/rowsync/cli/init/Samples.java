package io.rowsync.cli.init;

import static java.util.stream.Collectors.joining;

import io.rowsync.database.Column;
import io.rowsync.database.Database;
import io.rowsync.database.Row;
import io.rowsync.database.Sql;
import io.rowsync.database.Table;
import io.rowsync.database.TableName;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The values of each table's first rows, by which its columns are judged. */
final class Samples {
  private static final int ROWS = 1000;
  private static final int CHARACTERS = 1000;

  /** JSON is read further, since a cut value cannot be parsed. */
  private static final int JSON_CHARACTERS = 50_000;

  private static final int KEPT_TABLES = 16;

  private final Database database;
  private final Map<TableName, List<Row>> rows = new HashMap<>();

  Samples(Database database) {
    this.database = database;
  }

  /** The start of each value that is neither NULL nor empty. Of bytes, their number. */
  List<String> of(Table table, Column column) throws SQLException {
    int cell = table.columns().indexOf(column);
    return rows(table).stream().map(row -> row.text(cell)).filter(text -> !text.isEmpty()).toList();
  }

  boolean hasGaps(Table table, Column column) throws SQLException {
    return of(table, column).size() < rows(table).size();
  }

  private List<Row> rows(Table table) throws SQLException {
    List<Row> sample = rows.get(table.name());
    if (sample == null) {
      String select =
          table.columns().stream().map(this::cell).collect(joining(", ", "SELECT ", " FROM "));
      sample =
          database.rows(
              Sql.of(select + table.name().quoted() + " t" + database.syntax().limit(0, ROWS)));
      // One table's are needed at a time, with those of its neighbours.
      if (rows.size() > KEPT_TABLES) {
        rows.clear();
      }
      rows.put(table.name(), sample);
    }
    return sample;
  }

  private String cell(Column column) {
    String name = "t." + Sql.quote(column.name());
    String text = "SUBSTRING(" + database.syntax().asText(name, column.type()) + ", 1, ";
    return switch (column.type()) {
      case STRING, TEXT -> text + CHARACTERS + ")";
      case JSON, VECTOR -> text + JSON_CHARACTERS + ")";
      case BINARY -> "LENGTH(" + name + ")";
      case INTEGER, DATETIME, TIMESTAMP -> name;
      default -> "NULL";
    };
  }
}
