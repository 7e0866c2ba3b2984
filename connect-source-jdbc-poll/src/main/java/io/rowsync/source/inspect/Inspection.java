package io.rowsync.source.inspect;

import io.rowsync.database.Database;
import io.rowsync.documents.plan.Plan;
import io.rowsync.engine.feed.Capture;
import io.rowsync.engine.sync.Definition;
import io.rowsync.source.Definitions;
import io.rowsync.source.config.SourceConfig;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Plans a source's config as its tasks would, on one read-only connection. Not thread-safe. */
public final class Inspection implements AutoCloseable {
  private final SourceConfig config;
  private final Database database;
  private final List<Documents> planned = new ArrayList<>();

  /**
   * How a table or query is followed.
   *
   * @param blindSpots sentences on what else only the sweep finds
   */
  public record Following(
      String name,
      List<FollowedTable> tables,
      List<String> blindSpots,
      List<MissingIndex> missingIndexes) {}

  /**
   * How changes would be noticed.
   *
   * @param problems what the server or the user lacks for that, each with its fix
   */
  public record Capturing(List<Following> documents, List<String> problems) {}

  public Inspection(Map<String, String> properties) {
    config = new SourceConfig(properties);
    database = new Database(config.connection());
  }

  /** Whether the document of a row that is gone is deleted. */
  public boolean deletes() {
    return config.sync().deletes();
  }

  /** Each table and query. This takes no privilege but SELECT, whatever the capture. */
  public List<Documents> documents() throws SQLException {
    List<Documents> all = new ArrayList<>();
    for (Definition definition : Definitions.of(config, database)) {
      all.add(new Documents(definition, database));
    }
    planned.addAll(all);
    return all;
  }

  /** Plans the feeds, and starts none. */
  public Capturing capturing() throws SQLException {
    try (Capture capture = config.openCapture(database, () -> {})) {
      IndexAdvice advice = new IndexAdvice(database, config);
      List<Following> all = new ArrayList<>();
      for (Definition definition : Definitions.of(config, database)) {
        Plan plan = definition.planner().run();
        // The capture learns from this which tables its problems are about.
        Capture.Following unused = capture.follow(definition.name(), plan);
        all.add(following(definition.name(), plan, advice));
      }
      return new Capturing(all, capture.problems());
    }
  }

  /** Takes no privilege but SELECT, whatever the capture. */
  public Following following(Documents documents) throws SQLException {
    return following(documents.name(), documents.plan(), new IndexAdvice(database, config));
  }

  public boolean sweeps() {
    return config.sync().sweep().timePercent() > 0;
  }

  private Following following(String name, Plan plan, IndexAdvice advice) {
    List<FollowedTable> tables =
        plan.reads().stream().map(read -> FollowedTable.of(read, config)).distinct().toList();
    return new Following(
        name,
        tables.isEmpty() ? List.of(FollowedTable.WHOLE_QUERY) : tables,
        plan.blindSpots(),
        advice.missing(plan.reads()));
  }

  @Override
  public void close() {
    database.close();
    planned.forEach(Documents::release);
  }
}
