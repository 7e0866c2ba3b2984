package io.rowsync.e2e.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rowsync.connect.Json;
import io.rowsync.stack.Engine;
import io.rowsync.stack.Sql;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;

/**
 * A table with a column for each line of a database's types file, and the documents that it must
 * give.
 */
final class TypeTable {
  record Column(String name, String type, String literal, JsonNode value, String mapping) {}

  private static final String POSTGRES_TYPES =
      """
      create type size as enum ('s', 'm'); create type pair as (a int, b text);
      create domain amount as numeric(7,2); create domain price as amount; create domain ids as int[];
      """;

  private final Engine engine;
  final List<Column> columns;

  TypeTable(Engine engine) {
    this.engine = engine;
    this.columns = read(engine.isLikeMySql() ? "types.txt" : "types-postgresql.txt");
  }

  /** Row 1 has the values. Row 2 has NULL in every column, although most have a default. */
  void create(Sql sql) {
    sql.execute(
        (engine.isLikeMySql() ? "SET sql_mode = 'ALLOW_INVALID_DATES';" : POSTGRES_TYPES)
            + "CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, "
            + columns.stream()
                .map(column -> column.name() + " " + column.type())
                .collect(joining(", "))
            + ")");
    insertValues(sql, 1);
    sql.execute("INSERT INTO t VALUES (2" + ", NULL".repeat(columns.size()) + ")");
  }

  void insertValues(Sql sql, int id) {
    sql.execute(
        "INSERT INTO t VALUES ("
            + id
            + ", "
            + columns.stream().map(Column::literal).collect(joining(", "))
            + ")");
  }

  JsonNode values(int id) {
    ObjectNode document = Json.MAPPER.createObjectNode().put("id", id);
    columns.forEach(column -> document.set(column.name(), column.value()));
    return document;
  }

  JsonNode nulls() {
    ObjectNode document = Json.MAPPER.createObjectNode().put("id", 2);
    columns.forEach(column -> document.putNull(column.name()));
    return document;
  }

  private static List<Column> read(String file) {
    try (InputStream in = TypeTable.class.getResourceAsStream(file)) {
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
