package io.rowsync.source.plan;

import io.rowsync.database.Catalog;
import io.rowsync.database.SqlErrors;
import io.rowsync.database.TableName;
import io.rowsync.source.sync.PlannedSchema;
import io.rowsync.time.Time;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Notices when a table that a plan reads is redefined. A new key, say, fails no query, so the
 * catalogue has to be asked. One look covers all of a task's tables.
 */
final class SchemaWatch {
  private static final Logger log = LoggerFactory.getLogger(SchemaWatch.class);
  private static final long SHORTEST_PAUSE_MILLIS = 2000;

  /** With many tables, the pause is this many times as long as a look. */
  private static final long PAUSE_PER_LOOK = 100;

  private final Catalog catalog;
  private final Time time;
  private final boolean looksWhenIdle;
  private final Map<TableName, String> latest = new HashMap<>();
  private long lookAt;
  private long lastLookMillis;
  private boolean hasWarned;

  SchemaWatch(Catalog catalog, Time time, boolean looksWhenIdle) {
    this.catalog = catalog;
    this.time = time;
    this.looksWhenIdle = looksWhenIdle;
    this.lookAt = time.millis() + SHORTEST_PAUSE_MILLIS;
  }

  Snapshot newSnapshot(Map<TableName, String> planned) {
    latest.putAll(planned);
    Snapshot snapshot = new Snapshot();
    snapshot.planned.putAll(planned);
    return snapshot;
  }

  /** The fingerprints of one plan's tables. */
  final class Snapshot implements PlannedSchema {
    private final Map<TableName, String> planned = new HashMap<>();

    @Override
    public long dueAt() {
      if (!looksWhenIdle) {
        return Long.MAX_VALUE;
      }
      return differs() ? Long.MIN_VALUE : lookAt;
    }

    @Override
    public boolean hasChanged() {
      if (time.millis() >= lookAt) {
        look();
      }
      return differs();
    }

    private boolean differs() {
      return !latest.entrySet().containsAll(planned.entrySet());
    }
  }

  private void look() {
    long start = time.millis();
    long pause = SHORTEST_PAUSE_MILLIS;
    try {
      latest.putAll(catalog.fingerprints(latest.keySet()));
      long took = time.millis() - start;
      // One slow look, as on a server that stood still, must not put the next off for minutes.
      pause = Math.max(pause, PAUSE_PER_LOOK * Math.min(took, lastLookMillis));
      lastLookMillis = took;
    } catch (SQLException e) {
      // The polls and sweeps report an outage.
      if (!SqlErrors.isTransient(e)) {
        warnOnce(e);
      }
    }
    lookAt = time.millis() + pause;
  }

  private void warnOnce(SQLException error) {
    if (!hasWarned) {
      hasWarned = true;
      log.warn(
          "Cannot read the tables' definitions. While that lasts, restart the task after changing a key: {}",
          SqlErrors.describe(error));
    }
  }
}
