package io.rowsync.source.sync;

import io.rowsync.documents.build.DocumentBuilder;
import io.rowsync.source.feed.ChangeFeed;
import io.rowsync.source.feed.Stillness;
import java.sql.SQLException;
import java.util.List;

/**
 * A table or query that gives documents, and the topic that they go to.
 *
 * @param isMatched whether only a pattern selects it. Until it has first been planned, it then
 *     waits for what it lacks, such as a grant, without failing the task.
 */
public record Definition(String name, String topic, boolean isMatched, Planner planner) {

  /** Fits the definition to the database as it is now. */
  @FunctionalInterface
  public interface Planner {
    Plan plan() throws SQLException;
  }

  /**
   * How to build and follow the documents.
   *
   * @param following says which tables are followed how, for the log
   */
  public record Plan(
      DocumentBuilder builder,
      List<ChangeFeed> feeds,
      boolean feedsSeeEverything,
      Stillness stillness,
      PlannedSchema schema,
      long estimatedRows,
      String following) {}
}
