package io.rowsync.engine.feed;

import io.rowsync.database.Database;
import io.rowsync.database.KeyColumns;
import io.rowsync.database.Sql;
import io.rowsync.documents.build.Page;
import io.rowsync.documents.sql.Route;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Traces changed rows to the main table's keys by joining along their route. */
public final class RouteTracer implements Tracer {
  /** Large, because the server may have to sort all that is left for each page. */
  private static final int KEYS_PER_PAGE = 50_000;

  private final Database database;
  private final KeyColumns mainKey;
  private final KeyColumns rowKey;
  private final String select;

  /** The rows are those at the route's end whose values in {@code rowKey} are given. */
  public RouteTracer(Database database, Route route, KeyColumns rowKey) {
    this.database = database;
    this.mainKey = route.key(0);
    this.rowKey = rowKey;
    this.select =
        "SELECT DISTINCT "
            + mainKey.list()
            + " FROM "
            + route.inward(database.syntax())
            + " WHERE ";
  }

  @Override
  public Page<String> documentKeys(List<String> rowKeys, @Nullable String after)
      throws SQLException {
    Sql sql =
        Sql.of(select)
            .plus(rowKey.among(rowKeys).and(mainKey.between(database.syntax(), after, null)))
            .plus(" ORDER BY " + mainKey.list() + database.syntax().limit(0, KEYS_PER_PAGE));
    return Page.ofKeys(database.keys(sql, mainKey), KEYS_PER_PAGE);
  }

  @Override
  public List<String> anyDocumentKeys(List<String> rowKeys, int limit) throws SQLException {
    return database.keys(
        Sql.of(select).plus(rowKey.among(rowKeys)).plus(database.syntax().limit(0, limit)),
        mainKey);
  }
}
