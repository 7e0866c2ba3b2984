package io.rowsync.documents.plan;

import io.rowsync.database.Column;
import io.rowsync.database.Table;
import io.rowsync.documents.sql.Route;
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
