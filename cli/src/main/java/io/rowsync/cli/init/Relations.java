package io.rowsync.cli.init;

import static java.util.stream.Collectors.joining;

import io.rowsync.database.Catalog;
import io.rowsync.database.Column;
import io.rowsync.database.Database;
import io.rowsync.database.ForeignKey;
import io.rowsync.database.Sql;
import io.rowsync.database.SqlErrors;
import io.rowsync.database.Table;
import io.rowsync.database.TableName;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The tables that a user can read, and the links between them. */
final class Relations {
  private static final int SAMPLED_ROWS = 100_000;
  private static final Pattern POSITION =
      Pattern.compile("(.*_)?(order|ordering|position|pos|sort|rank|seq|sequence)");

  final Names names;
  private final Database database;
  private final Catalog catalog;
  private final Map<TableName, Table> tables = new LinkedHashMap<>();
  private final List<ForeignKey> inferred;
  private final List<ForeignKey> keys;

  /** Links are inferred within the given schemas. */
  Relations(Database database, List<TableName> visible, Set<String> schemas) throws SQLException {
    this.database = database;
    catalog = new Catalog(database);
    List<TableName> near =
        visible.stream().filter(name -> schemas.contains(name.database())).toList();
    names = new Names(near);
    for (TableName name : near) {
      describeIfAllowed(name);
    }
    List<ForeignKey> declared = declaredAmong(visible);
    inferred = new InferredLinks(database, names, tables.values()).besides(declared);
    keys = Stream.concat(declared.stream(), inferred.stream()).toList();
  }

  Table table(TableName name) throws SQLException {
    Table table = tables.get(name);
    if (table == null) {
      table = catalog.table(name);
      tables.put(name, table);
    }
    return table;
  }

  List<ForeignKey> keys() {
    return keys;
  }

  List<ForeignKey> from(TableName child) {
    return keys.stream().filter(key -> key.child().equals(child)).toList();
  }

  List<ForeignKey> to(TableName parent) {
    return keys.stream().filter(key -> key.parent().equals(parent)).toList();
  }

  /** A clause that says which of the links are guesses; empty if none is. */
  String guesses(List<ForeignKey> links) {
    List<String> columns =
        links.stream()
            .filter(inferred::contains)
            .map(key -> key.child().name() + "." + key.columns().get(0))
            .toList();
    return columns.isEmpty() ? "" : ", going by the name of " + String.join(", ", columns);
  }

  /**
   * The other key of a link table, which beyond its two keys has only an id, times and an order.
   */
  Optional<ForeignKey> farSide(ForeignKey near) throws SQLException {
    List<ForeignKey> others = from(near.child()).stream().filter(key -> !key.equals(near)).toList();
    return others.size() == 1
            && to(near.child()).isEmpty()
            && payload(table(near.child())).stream().allMatch(Relations::isPosition)
        ? Optional.of(others.get(0))
        : Optional.empty();
  }

  /** The columns that are no links, counters or times. */
  List<Column> payload(Table table) {
    List<String> links =
        from(table.name()).stream().flatMap(key -> key.columns().stream()).toList();
    return table.columns().stream()
        .filter(
            column ->
                !links.contains(column.name())
                    && !column.type().isClock()
                    && !column.is(Column.Trait.AUTO_INCREMENT))
        .filter(
            column ->
                !(table.key().equals(List.of(column)) && Names.snake(column.name()).endsWith("id")))
        .toList();
  }

  static boolean isPosition(Column column) {
    return column.type().isInteger() && POSITION.matcher(Names.snake(column.name())).matches();
  }

  /** MySQL lets a foreign key point at columns that are not unique. */
  boolean hasOneParent(ForeignKey key) throws SQLException {
    return covers(key.parentColumns(), table(key.parent()))
        || mostRows(key.parent(), key.parentColumns()) <= 1;
  }

  boolean hasOneChild(ForeignKey key) throws SQLException {
    return covers(key.columns(), table(key.child()));
  }

  /** The most rows that share values of the columns, among the table's first. */
  long mostRows(TableName table, List<String> columns) throws SQLException {
    String list = columns.stream().map(Sql::quote).collect(joining(", "));
    String known =
        columns.stream().map(name -> Sql.quote(name) + " IS NOT NULL").collect(joining(" AND "));
    String sample =
        "SELECT " + list + " FROM " + table.quoted() + " WHERE " + known + " LIMIT " + SAMPLED_ROWS;
    return Long.parseLong(
        database.text(
            Sql.of(
                "SELECT COALESCE(MAX(n), 0) FROM (SELECT COUNT(*) AS n FROM (%s) s GROUP BY %s) g"
                    .formatted(sample, list))));
  }

  private static boolean covers(List<String> columns, Table table) {
    return !table.key().isEmpty()
        && table.key().stream().map(Column::name).allMatch(columns::contains);
  }

  private void describeIfAllowed(TableName name) throws SQLException {
    try {
      table(name);
    } catch (SQLException e) {
      if (SqlErrors.isTransient(e)) {
        throw e;
      }
    }
  }

  /** Constraints that differ only in their names or rules are one link. */
  private List<ForeignKey> declaredAmong(List<TableName> visible) throws SQLException {
    Set<TableName> known = Set.copyOf(visible);
    Set<List<Object>> seen = new HashSet<>();
    return catalog.foreignKeys(visible).stream()
        .filter(key -> known.contains(key.parent()))
        .filter(
            key -> seen.add(List.of(key.child(), key.columns(), key.parent(), key.parentColumns())))
        .toList();
  }
}
