package io.rowsync.engine.parts;

import io.rowsync.database.Column;
import io.rowsync.database.Database;
import io.rowsync.database.KeyColumns;
import io.rowsync.database.Sql;
import io.rowsync.database.Table;
import io.rowsync.documents.plan.Plan;
import io.rowsync.documents.plan.TableRead;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The table by whose key a definition is split. */
public record MainTable(Database database, Table table, long estimatedRows) {
  static final String INTEGER = "integer";

  /** Empty if the plan is not traced. */
  public static Optional<MainTable> of(Database database, Plan plan) {
    return plan.reads().stream()
        .filter(TableRead::isMain)
        .findFirst()
        .map(read -> new MainTable(database, read.table(), plan.estimatedRows()));
  }

  KeyColumns key() {
    return KeyColumns.of("t", table.key());
  }

  boolean hasIntegerKey() {
    return table.key().size() == 1 && table.key().get(0).type().isInteger();
  }

  /** While these stay the same, so does the order of any two keys. */
  List<String> keyTypes() throws SQLException {
    List<String> types = new ArrayList<>();
    for (Column column : table.key()) {
      types.add(
          switch (column.type()) {
            case INTEGER, UNSIGNED_BIGINT -> INTEGER;
            case STRING, TEXT -> "text " + collation(column);
            default -> column.type().name().toLowerCase(Locale.ROOT);
          });
    }
    return types;
  }

  /** The key of the row that comes so many rows after the first one past {@code after}. */
  Optional<String> keyAfter(@Nullable String after, int skipped) throws SQLException {
    return first(key().between(database.syntax(), after, null), key().list(), skipped);
  }

  Optional<String> lastKeyAfter(@Nullable String after) throws SQLException {
    return first(key().between(database.syntax(), after, null), key().listDescending(), 0);
  }

  long count(String after, String through) throws SQLException {
    return Long.parseLong(
        database.text(select("COUNT(*)").plus(key().between(database.syntax(), after, through))));
  }

  private Optional<String> first(Sql condition, String order, int skipped) throws SQLException {
    Sql sql =
        select(key().list())
            .plus(condition)
            .plus(" ORDER BY " + order + database.syntax().limit(skipped, 1));
    return database.keys(sql, key()).stream().findFirst();
  }

  private String collation(Column column) throws SQLException {
    String function = database.syntax().isMySql() ? "COLLATION" : "pg_collation_for";
    String name = "t." + Sql.quote(column.name());
    String value = database.syntax().asText(name, column.type());
    // MySQL 8.0.30 and MariaDB 10.6 renamed utf8.
    return database
        .text(select(function + "(MAX(" + value + "))").plus("1=0"))
        .replace("utf8mb3", "utf8");
  }

  private Sql select(String columns) {
    return Sql.of("SELECT " + columns + " FROM " + table.name().quoted() + " t WHERE ");
  }
}
