package io.rowsync.binlog;

import io.rowsync.binlog.debezium.BinlogEvent;
import io.rowsync.binlog.debezium.BinlogReader;
import io.rowsync.binlog.debezium.EventSource;
import io.rowsync.binlog.debezium.Position;
import io.rowsync.database.SqlErrors;
import io.rowsync.database.TableName;
import io.rowsync.engine.scheduler.Job;
import io.rowsync.engine.scheduler.Step;
import io.rowsync.time.Time;
import java.sql.SQLException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A task's one stream of events, shared by its definitions. Whatever keeps it from going on where
 * it was, it starts from the present and has the definitions walk.
 */
final class BinlogStream implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(BinlogStream.class);

  /** Lets a task's other definitions subscribe before the reader starts. */
  private static final long GATHERING_MILLIS = 100;

  private static final long RETRY_MILLIS = 1000;
  private static final long HEALTHY_AFTER_MILLIS = 10_000;
  private static final int FAILURES_BEFORE_SKIPPING = 2;
  private static final int FAILURES_BEFORE_GIVING_UP = 5;

  /** How long after its start Debezium may have read the tables' definitions. */
  private static final long DEFINITIONS_READ_WITHIN_MILLIS = 5000;

  /** Events older than this are a backlog. MariaDB stamps them in whole seconds. */
  private static final long BACKLOG_AGE_MILLIS = 2000;

  /** How long one definition with too much waiting may keep the events from the others. */
  private static final long LONGEST_HOLD_UP_MILLIS = 1000;

  private final Binlog binlog;
  private final Time time;
  private final Map<String, BinlogFeed> feeds = new HashMap<>();
  private @Nullable EventSource reader;
  private Set<TableName> tablesRead = Set.of();
  private long serverClockAhead;
  private long definitionsReadBy;
  private long notBefore = Job.NEVER;
  private long startedAt;
  private long heldUpSince = Job.NEVER;
  private boolean isStarting;
  private boolean backlogged;
  private boolean mustSkip;
  private int failures;

  BinlogStream(Binlog binlog, Time time) {
    this.time = time;
    this.binlog = binlog;
  }

  Binlog binlog() {
    return binlog;
  }

  @Nullable BinlogFeed feedOf(String document) {
    return feeds.get(document);
  }

  void subscribe(String document, BinlogFeed feed) {
    if (feeds.put(document, feed) == null
        || (reader != null && !tablesRead.containsAll(feed.tables()))) {
      close();
      notBefore = time.millis() + GATHERING_MILLIS;
    }
  }

  void unsubscribe(String document, BinlogFeed feed) {
    if (feeds.remove(document, feed) && feeds.isEmpty()) {
      close();
    }
  }

  boolean isBehind() {
    return reader == null || backlogged;
  }

  /** While one feed's step starts the reader, the others wait: its error would be theirs too. */
  boolean isStarting() {
    return isStarting;
  }

  long dueAt() {
    return reader == null || (reader.hasNews() && hasRoom()) ? notBefore : Job.NEVER;
  }

  /** Gives the step that starts the reader, if that is due. */
  Optional<Step> start(long now) {
    if (reader != null || now < notBefore) {
      return Optional.empty();
    }
    isStarting = true;
    Set<TableName> tables = tables();
    return Optional.of(
        Step.of(
            () -> {
              Binlog.Opening opening = binlog.open(tables);
              return () -> {
                isStarting = false;
                // A feed that came since may stand past what was then the present.
                if (notBefore <= now && tables.equals(tables())) {
                  start(opening, tables, time.millis());
                }
              };
            },
            () -> isStarting = false));
  }

  /** Hands the events that have arrived to every feed. */
  void pump(BinlogFeed caller, long now) throws SQLException {
    EventSource running = reader;
    if (running == null || !makeRoom(caller, now)) {
      return;
    }
    if (running.isLeftBehind()) {
      log.info("Other tasks are far ahead in the binlog, so this one reads it by itself for now");
      close();
      return;
    }
    List<BinlogEvent> events = running.take();
    if (events.stream().anyMatch(this::mayBeAppliedTwice)) {
      log.info(
          "A table changed around the binlog reader's start, so it goes on from the present, after a walk");
      running.distrust();
      close();
      mustSkip = true;
    } else if (!events.isEmpty()) {
      feeds.values().forEach(feed -> feed.receive(events));
      backlogged = events.stream().anyMatch(event -> isOld(event, now));
      if (now - startedAt >= HEALTHY_AFTER_MILLIS) {
        failures = 0;
      }
    }
    Optional<Throwable> failure = running.failure();
    if (failure.isPresent()) {
      fail(failure.get(), now);
    }
  }

  @Override
  public void close() {
    if (reader != null) {
      reader.close();
      reader = null;
    }
  }

  private boolean hasRoom() {
    for (BinlogFeed feed : feeds.values()) {
      if (!feed.hasRoom()) {
        return false;
      }
    }
    return true;
  }

  /** A definition that is slow, locked or failing gives up what it has waiting, and walks later. */
  private boolean makeRoom(BinlogFeed caller, long now) {
    if (hasRoom() || !caller.hasRoom()) {
      heldUpSince = Job.NEVER;
    } else if (now - LONGEST_HOLD_UP_MILLIS < heldUpSince) {
      heldUpSince = Math.min(heldUpSince, now);
    } else {
      feeds.forEach(
          (document, feed) -> {
            if (!feed.hasRoom()) {
              log.info(
                  "{} cannot keep up with the binlog. A full walk brings it up to date.", document);
              feed.skipUnread(feed.received());
            }
          });
    }
    return hasRoom();
  }

  private boolean isOld(BinlogEvent event, long now) {
    return event instanceof BinlogEvent.RowChange change
        && now + serverClockAhead - change.epochMillis() > BACKLOG_AGE_MILLIS;
  }

  private Set<TableName> tables() {
    return feeds.values().stream()
        .flatMap(feed -> feed.tables().stream())
        .collect(Collectors.toSet());
  }

  private void start(Binlog.Opening opening, Set<TableName> tables, long now) {
    feeds.forEach(
        (document, feed) -> {
          boolean isGone = !opening.readable().test(feed.received());
          if (isGone) {
            log.warn(
                "The server no longer has binlog position {}. A full walk brings {} up to date.",
                feed.received(),
                document);
          }
          if (mustSkip || isGone) {
            feed.skipUnread(opening.present());
          }
        });
    mustSkip = false;
    Position earliest = Collections.min(feeds.values().stream().map(BinlogFeed::received).toList());
    serverClockAhead = opening.epochMillis() - now;
    definitionsReadBy = opening.epochMillis() + DEFINITIONS_READ_WITHIN_MILLIS;
    startedAt = now;
    tablesRead = tables;
    reader = opening.reader().apply(earliest);
  }

  /**
   * Debezium began with the definitions as they were at its start, which may include this change.
   */
  private boolean mayBeAppliedTwice(BinlogEvent event) {
    return event instanceof BinlogEvent.Ddl ddl
        && ddl.epochMillis() <= definitionsReadBy
        && feeds.values().stream().anyMatch(feed -> feed.concerns(ddl));
  }

  private void fail(Throwable cause, long now) throws SQLException {
    close();
    String message =
        "Reading the binlog failed: " + SqlErrors.describe(new Exception(cause.toString(), cause));
    // The reader starts only while the server answers, so an outage counts once.
    if (!(cause instanceof BinlogReader.Silence)) {
      failures++;
    }
    if (failures >= FAILURES_BEFORE_GIVING_UP) {
      throw new ConnectException(message);
    }
    mustSkip |= failures >= FAILURES_BEFORE_SKIPPING;
    notBefore = now + failures * RETRY_MILLIS;
    throw new SQLException(message, "08000");
  }
}
