package io.rowsync.engine.sync;

import io.rowsync.database.SqlErrors;
import io.rowsync.database.TableName;
import io.rowsync.engine.scheduler.Job;
import io.rowsync.engine.scheduler.Step;
import io.rowsync.engine.scheduler.TimeShare;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Notices when a table that a plan reads is redefined. A new key, say, fails no query, so the
 * catalogue has to be asked. One look covers all of a task's tables.
 */
public final class SchemaWatch extends Job {
  /** As {@link Catalog#fingerprints}. */
  @FunctionalInterface
  public interface Fingerprints {
    Map<TableName, String> of(Set<TableName> tables) throws SQLException;
  }

  private static final Logger log = LoggerFactory.getLogger(SchemaWatch.class);
  private static final long INTERVAL_MILLIS = 2000;

  private final TimeShare share = new TimeShare(1, Duration.ZERO);
  private final Fingerprints catalog;
  private final List<DefinitionSync> definitions;
  private final boolean looksWhenIdle;
  private long lookAt;
  private boolean isWanted;
  private boolean hasWarned;

  SchemaWatch(
      Fingerprints catalog, List<DefinitionSync> definitions, boolean looksWhenIdle, long now) {

    this.catalog = catalog;
    this.definitions = definitions;
    this.looksWhenIdle = looksWhenIdle;
    this.lookAt = now + INTERVAL_MILLIS;
  }

  /** Under a schedule, it looks only while other jobs use the database. */
  void noteQuery() {
    isWanted = true;
  }

  @Override
  protected long dueAt() {
    return looksWhenIdle || isWanted ? lookAt : NEVER;
  }

  @Override
  protected Step step(long now) {
    isWanted = false;
    lookAt = now + INTERVAL_MILLIS;
    Map<DefinitionSync, Planned> plans = new LinkedHashMap<>();
    Set<TableName> tables = new HashSet<>();
    for (DefinitionSync sync : definitions) {
      sync.planned().ifPresent(planned -> plans.put(sync, planned));
    }
    plans.values().forEach(planned -> tables.addAll(planned.plan().fingerprints().keySet()));
    return () -> {
      var present = catalog.of(tables).entrySet();
      return () ->
          plans.forEach(
              (sync, planned) -> {
                if (sync.isCurrent(planned)
                    && !present.containsAll(planned.plan().fingerprints().entrySet())) {
                  sync.schemaChanged();
                }
              });
    };
  }

  @Override
  protected void succeeded(long costNanos, long now) {
    pace.charge(share, costNanos, true, now);
  }

  @Override
  protected void failed(Exception error, long now) {
    if (!SqlErrors.isTransient(error) && !hasWarned) {
      hasWarned = true;
      log.warn(
          "Cannot read the tables' definitions. While that lasts, restart the task after changing a key: {}",
          SqlErrors.describe(error));
    }
  }
}
