package io.rowsync.engine.sync;

import io.rowsync.database.Catalog;
import io.rowsync.database.Replication;
import io.rowsync.database.SqlErrors;
import io.rowsync.engine.scheduler.Job;
import io.rowsync.engine.scheduler.Step;
import io.rowsync.time.Time;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collection;
import java.util.Objects;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Asks the database how far it is behind its primary. No feed can tell a replica that stands still
 * from a table that nobody writes.
 */
public final class ReplicaWatch extends Job {
  /** As {@link Catalog#replication}. */
  @FunctionalInterface
  public interface Server {
    Replication replication() throws SQLException;
  }

  private static final Logger log = LoggerFactory.getLogger(ReplicaWatch.class);
  private static final Duration INTERVAL = Duration.ofSeconds(2);

  /** A failover can put a replica behind the same address. */
  private static final Duration INTERVAL_ON_PRIMARY = Duration.ofSeconds(15);

  /** Drivers and servers log each refusal. */
  private static final Duration INTERVAL_WHEN_REFUSED = Duration.ofHours(1);

  private final Server server;
  private final Collection<DocumentMetrics> documents;
  private final boolean looksWhenIdle;
  private final Time time;
  private ReplicaLag lag = ReplicaLag.UNKNOWN;
  private long lookedAt = NOW;
  private long lookAt = NOW;
  private boolean wasRefused;

  ReplicaWatch(
      Server server, Collection<DocumentMetrics> documents, boolean looksWhenIdle, Time time) {

    this.server = server;
    this.documents = documents;
    this.looksWhenIdle = looksWhenIdle;
    this.time = time;
  }

  /** Under a schedule, it looks after each poll, and for as long as something is amiss. */
  @Override
  protected long dueAt() {
    boolean isWanted =
        looksWhenIdle
            || !lag.isSettled()
            || documents.stream().anyMatch(document -> document.polledAt > lookedAt);
    return isWanted ? lookAt : NEVER;
  }

  @Override
  protected Step step(long now) {
    lookedAt = now;
    return () -> {
      Replication answer = server.replication();
      return () -> take(answer);
    };
  }

  private void take(Replication answer) {
    ReplicaLag before = lag;
    publish(lag.after(answer, time.millis()));
    if (lag.stopped() != null && !Objects.equals(lag.stopped(), before.stopped())) {
      log.warn("{}", lag.stopped());
    } else if (lag.stopped() == null && before.stopped() != null) {
      log.info("The database is no longer a stopped replica");
    }
    if (answer instanceof Replication.Forbidden forbidden) {
      refused("Grant the user " + forbidden.privilege() + ".");
    } else {
      lookAfter(lag.isKnown() ? INTERVAL : INTERVAL_ON_PRIMARY);
    }
  }

  @Override
  protected void failed(Exception error, long now) {
    if (SqlErrors.isTransient(error)
        || (error instanceof SQLException sql && SqlErrors.isLoginRefused(sql))) {
      lookAfter(INTERVAL);
    } else if (lag.isKnown()) {
      // It has answered before, so this may pass.
      publish(ReplicaLag.UNKNOWN);
      lookAfter(INTERVAL);
    } else {
      refused(SqlErrors.describe(error));
    }
  }

  private void refused(String detail) {
    if (!wasRefused) {
      log.info("If the database is a replica, its lag is not known. {}", detail);
    }
    wasRefused = true;
    lookAfter(INTERVAL_WHEN_REFUSED);
  }

  private void publish(ReplicaLag next) {
    lag = next;
    documents.forEach(document -> document.replica = next);
  }

  private void lookAfter(Duration interval) {
    lookAt = time.millis() + interval.toMillis();
  }
}
