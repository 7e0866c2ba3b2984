package io.rowsync.cli.init;

import io.rowsync.database.Column;
import io.rowsync.database.Database;
import io.rowsync.database.ForeignKey;
import io.rowsync.database.Row;
import io.rowsync.database.Sql;
import io.rowsync.database.SqlErrors;
import io.rowsync.database.SqlType;
import io.rowsync.database.Table;
import io.rowsync.database.TableName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the foreign keys that a schema does not declare, by names, and checks them on a sample. */
final class InferredLinks {
  private static final int SAMPLED_ROWS = 10_000;

  /** Without a constraint, some rows outlive their parents. */
  private static final double LEAST_FOUND = 0.75;

  /** What such a column points at, if no table has its name. The last is WordPress's. */
  private static final Map<String, String> SYNONYMS =
      Map.of(
          "author",
          "user",
          "owner",
          "user",
          "creator",
          "user",
          "created_by",
          "user",
          "updated_by",
          "user",
          "object",
          "post");

  private final Database database;
  private final Names names;
  private final Collection<Table> tables;
  private final Map<List<String>, Table> byName = new HashMap<>();

  InferredLinks(Database database, Names names, Collection<Table> tables) {
    this.database = database;
    this.names = names;
    this.tables = tables;
    tables.stream()
        .filter(table -> table.key().size() == 1)
        .forEach(
            table ->
                byName.putIfAbsent(
                    List.of(table.name().database(), Names.whole(table.name())), table));
  }

  List<ForeignKey> besides(List<ForeignKey> declared) throws SQLException {
    List<ForeignKey> inferred = new ArrayList<>();
    for (Table table : tables) {
      List<String> taken =
          declared.stream()
              .filter(key -> key.child().equals(table.name()))
              .flatMap(key -> key.columns().stream())
              .toList();
      for (Column column : table.columns()) {
        Table parent =
            taken.contains(column.name()) || column.is(Column.Trait.AUTO_INCREMENT)
                ? null
                : named(table, column).orElse(null);
        if (parent != null && pointsAt(table, column, parent)) {
          inferred.add(
              new ForeignKey(
                  table.name(),
                  List.of(column.name()),
                  parent.name(),
                  List.of(parent.key().get(0).name()),
                  ForeignKey.Action.NONE,
                  ForeignKey.Action.NONE));
        }
      }
    }
    return inferred;
  }

  private Optional<Table> named(Table table, Column column) {
    return things(table.name(), column).stream()
        .flatMap(thing -> names.prefixes(table.name()).stream().map(prefix -> prefix + thing))
        .flatMap(name -> Stream.ofNullable(byName.get(List.of(table.name().database(), name))))
        .findFirst()
        .filter(parent -> !(parent.equals(table) && table.key().contains(column)))
        .filter(parent -> areAlike(column.type(), parent.key().get(0).type()));
  }

  /** What the column may be named after, the likeliest first. */
  private List<String> things(TableName table, Column column) {
    String whole = Names.snake(column.name());
    String stem = whole.replaceFirst("(?<=.)(_?id|_code)$", "");
    String role = names.own(table, stem);
    List<String> things = new ArrayList<>();
    if (!stem.equals(whole)) {
      // manager_staff, then staff
      for (String rest = stem; !rest.isEmpty(); rest = rest.replaceFirst("^[^_]*_?", "")) {
        things.add(Names.singular(rest));
      }
    } else if (column.type().isInteger()) {
      things.add(role);
    } else {
      return List.of();
    }
    // A bare "parent" may be any table's.
    if (role.equals("parent") && !whole.equals("parent")) {
      things.add(names.thing(table));
    }
    if (SYNONYMS.containsKey(role)) {
      things.add(SYNONYMS.get(role));
    }
    return things;
  }

  private static boolean areAlike(SqlType one, SqlType other) {
    return one == other || (one.isInteger() && other.isInteger());
  }

  /** True also if no sampled row has a value. 0 and empty text often stand for none. */
  private boolean pointsAt(Table table, Column column, Table parent) throws SQLException {
    String hasValue =
        column.type().isInteger()
            ? "s.v <> 0"
            : column.type() == SqlType.STRING ? "s.v <> ''" : "s.v IS NOT NULL";
    String key = "p." + Sql.quote(parent.key().get(0).name());
    String sql =
        "SELECT COUNT(*), COUNT(%s) FROM (SELECT %s AS v FROM %s LIMIT %s) s LEFT JOIN %s p ON %s = s.v WHERE %s"
            .formatted(
                key,
                Sql.quote(column.name()),
                table.name().quoted(),
                SAMPLED_ROWS,
                parent.name().quoted(),
                key,
                hasValue);
    try {
      Row counts = database.rows(Sql.of(sql)).get(0);
      return Long.parseLong(counts.text(1)) >= LEAST_FOUND * Long.parseLong(counts.text(0));
    } catch (SQLException e) {
      if (SqlErrors.isTransient(e)) {
        throw e;
      }
      // The server cannot compare the two, as with different collations.
      return false;
    }
  }
}
