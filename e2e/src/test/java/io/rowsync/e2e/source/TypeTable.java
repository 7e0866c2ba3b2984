package io.rowsync.e2e.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rowsync.stack.Json;
import io.rowsync.stack.Sql;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;

/**
 * A table with a column for each line of {@code types.txt}, and the documents that it must give.
 */
final class TypeTable {
  record Column(String name, String type, String literal, JsonNode value, String mapping) {}

  static final List<Column> COLUMNS = read();

  private TypeTable() {}

  /** Row 1 has the values. Row 2 has NULL in every column, although most have a default. */
  static void create(Sql sql) {
    sql.execute(
        "SET sql_mode = 'ALLOW_INVALID_DATES'; CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, "
            + COLUMNS.stream()
                .map(column -> column.name() + " " + column.type())
                .collect(joining(", "))
            + ")");
    insertValues(sql, 1);
    sql.execute("INSERT INTO t VALUES (2" + ", NULL".repeat(COLUMNS.size()) + ")");
  }

  static void insertValues(Sql sql, int id) {
    sql.execute(
        "INSERT INTO t VALUES ("
            + id
            + ", "
            + COLUMNS.stream().map(Column::literal).collect(joining(", "))
            + ")");
  }

  static JsonNode values(int id) {
    ObjectNode document = Json.MAPPER.createObjectNode().put("id", id);
    COLUMNS.forEach(column -> document.set(column.name(), column.value()));
    return document;
  }

  static JsonNode nulls() {
    ObjectNode document = Json.MAPPER.createObjectNode().put("id", 2);
    COLUMNS.forEach(column -> document.putNull(column.name()));
    return document;
  }

  private static List<Column> read() {
    try (InputStream in = TypeTable.class.getResourceAsStream("types.txt")) {
      return new String(in.readAllBytes(), UTF_8)
          .lines()
          .filter(line -> !line.isBlank() && !line.startsWith("#"))
          .map(line -> line.split(" *\\| *"))
          .map(cells -> new Column(cells[0], cells[1], cells[2], Json.parse(cells[3]), cells[4]))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
