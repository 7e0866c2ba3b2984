package io.rowsync.database.mysql;

import static java.util.function.Predicate.not;

import io.rowsync.database.Column;
import io.rowsync.database.Column.Trait;
import io.rowsync.database.Database;
import io.rowsync.database.Dictionary;
import io.rowsync.database.ForeignKey;
import io.rowsync.database.LastWrite;
import io.rowsync.database.Replication;
import io.rowsync.database.Row;
import io.rowsync.database.Sql;
import io.rowsync.database.SqlType;
import io.rowsync.database.TableName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The tables of MySQL and MariaDB. */
record MySqlDictionary(Database database) implements Dictionary {
  private static final Pattern ENUM_LABEL = Pattern.compile("'((?:[^']|'')*+)'");
  private static final Pattern WIDTH = Pattern.compile("(?:bit|vector)\\((\\d+)\\)");

  private static final String COLUMN_FACTS =
      "ordinal_position, column_name, column_type, collation_name, is_nullable, extra";
  private static final String INDEX_FACTS = "index_name, seq_in_index, column_name, non_unique";

  @Override
  public String defaultDatabase() throws SQLException {
    return database.text(Sql.of("SELECT DATABASE()"));
  }

  @Override
  public List<TableName> tables() throws SQLException {
    Sql sql =
        Sql.of(
            """
            SELECT table_schema, table_name FROM information_schema.tables
            WHERE table_type IN ('BASE TABLE', 'SYSTEM VERSIONED')
              AND table_schema NOT IN ('mysql', 'sys', 'information_schema', 'performance_schema')
            """);
    return database.rows(sql).stream().map(row -> new TableName(row.text(0), row.text(1))).toList();
  }

  @Override
  public List<Column> columns(TableName name) throws SQLException {
    Set<String> checks = checkConstraints(name);
    List<Column> columns = new ArrayList<>();
    for (Row row : database.rows(Sql.of("SHOW COLUMNS FROM " + name.quoted()))) {
      // MariaDB's JSON is LONGTEXT under a check.
      boolean json =
          row.text(1).equals("longtext")
              && checks.contains("json_valid(" + Sql.quote(row.text(0)) + ")");
      columns.add(column(row.text(0), json ? "json" : row.text(1), row.text(5)));
    }
    return columns;
  }

  @Override
  public List<Index> indexes(TableName name) throws SQLException {
    Map<String, List<Row>> indexes = new LinkedHashMap<>();
    for (Row part : database.rows(Sql.of("SHOW INDEX FROM " + name.quoted()))) {
      indexes.computeIfAbsent(part.text(2), index -> new ArrayList<>()).add(part);
    }
    return indexes.values().stream()
        .map(
            parts ->
                new Index(
                    parts.stream().map(part -> part.text(4)).toList(),
                    parts.stream()
                        .allMatch(part -> part.text(1).equals("0") && part.text(9).isEmpty())))
        .toList();
  }

  @Override
  public List<ForeignKey> foreignKeys(List<TableName> children) throws SQLException {
    return new MySqlForeignKeys(database).of(children);
  }

  @Override
  public Replication replication() throws SQLException {
    return MySqlReplication.of(database);
  }

  @Override
  public long estimatedRows(TableName name) throws SQLException {
    Sql sql =
        Sql.of(
            "SELECT COALESCE(MAX(table_rows), 0) FROM information_schema.tables WHERE table_schema = ? AND table_name = ?",
            name.database(),
            name.name());
    return Long.parseLong(database.text(sql));
  }

  @Override
  public Map<String, String> fingerprints(String schema, List<String> tables) throws SQLException {
    Map<String, String> found = checksums("columns", COLUMN_FACTS, schema, tables);
    Map<String, String> indexed = checksums("statistics", INDEX_FACTS, schema, tables);
    List<String> maybeViews = found.keySet().stream().filter(not(indexed::containsKey)).toList();
    indexed.forEach((table, sum) -> found.merge(table, " " + sum, String::concat));
    if (!maybeViews.isEmpty()) {
      // The server shows a definition only to a user with SHOW VIEW.
      checksums("views", "view_definition", schema, maybeViews)
          .forEach((view, sum) -> found.merge(view, " " + sum, String::concat));
    }
    return found;
  }

  /** Sums up each table's rows in a part of information_schema. */
  private Map<String, String> checksums(
      String part, String facts, String schema, List<String> tables) throws SQLException {
    Sql sql =
        Sql.of(
                "SELECT MIN(table_name), SUM(CRC32(CONCAT_WS(' ', %s))) FROM information_schema.%s WHERE table_schema = ?"
                    .formatted(facts, part),
                schema)
            .and(Sql.in("table_name", List.<Object>copyOf(tables)))
            .plus(" GROUP BY CAST(table_name AS BINARY)");
    Map<String, String> sums = new HashMap<>();
    database.rows(sql).forEach(row -> sums.put(row.text(0), row.text(1)));
    return sums;
  }

  @Override
  public Map<TableName, LastWrite> lastWrites(Set<TableName> tables) throws SQLException {
    Sql sql =
        Sql.of(
                "SELECT table_schema, table_name, update_time, update_time >= NOW() - INTERVAL 1 SECOND"
                    + " FROM information_schema.tables WHERE engine = 'InnoDB'")
            .and(Sql.in("table_schema", distinct(tables, TableName::database)))
            .and(Sql.in("table_name", distinct(tables, TableName::name)));
    Map<TableName, LastWrite> writes = new HashMap<>();
    for (Row row : database.rows(sql)) {
      writes.put(
          new TableName(row.text(0), row.text(1)),
          new LastWrite(row.text(2), row.text(3).equals("1")));
    }
    return writes;
  }

  private static List<Object> distinct(Set<TableName> tables, Function<TableName, Object> part) {
    return tables.stream().map(part).distinct().toList();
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

  private static Column column(String name, String typeName, String extra) {
    Matcher given = WIDTH.matcher(typeName);
    int width = given.matches() ? Integer.parseInt(given.group(1)) : 0;
    SqlType type = MySqlTypes.of(typeName, width);
    String notes = extra.toLowerCase(Locale.ROOT);
    return new Column(
            name,
            type,
            type == SqlType.ENUM ? labels(typeName) : List.of(),
            Set.of(),
            type.isVector() ? width : 0)
        .with(Trait.AUTO_INCREMENT, notes.contains("auto_increment"))
        .with(Trait.STAMPED_ON_UPDATE, notes.contains("on update"))
        .with(Trait.INVISIBLE, notes.contains("invisible"))
        .with(Trait.TINYINT_ONE, typeName.equals("tinyint(1)"))
        .with(Trait.MICROSECONDS, type.isClock() && typeName.contains("(6)"));
  }

  private static List<String> labels(String enumType) {
    return ENUM_LABEL
        .matcher(enumType)
        .results()
        .map(label -> label.group(1).replace("''", "'").replace("\\\\", "\\"))
        .toList();
  }
}
