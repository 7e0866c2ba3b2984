package io.rowsync.source.plan;

import io.rowsync.source.db.Column;
import io.rowsync.source.db.Table;
import io.rowsync.source.sql.Route;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One way in which a definition reads a table.
 *
 * @param route null if no chain of equal columns links the table to the main one
 * @param columns the columns whose values can reach the document or decide on it
 * @param namedByQuery the columns that a Logstash statement tracks
 */
public record TableRead(
    Table table, @Nullable Route route, List<Column> columns, List<Column> namedByQuery) {
  public boolean isMain() {
    return route != null && route.hops().isEmpty();
  }
}
