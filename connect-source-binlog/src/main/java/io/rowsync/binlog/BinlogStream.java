package io.rowsync.binlog;

import io.rowsync.binlog.debezium.BinlogEvent;
import io.rowsync.binlog.debezium.BinlogReader;
import io.rowsync.binlog.debezium.DebeziumSettings;
import io.rowsync.binlog.debezium.Position;
import io.rowsync.database.SetupException;
import io.rowsync.database.SqlErrors;
import io.rowsync.database.TableName;
import io.rowsync.source.config.SourceConfig;
import io.rowsync.source.config.SourceKeys;
import java.sql.SQLException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A task's one binlog connection, shared by its definitions. Whatever keeps it from going on where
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

  private final BinlogServer server;
  private final SourceConfig config;
  private final Runnable wake;
  private final Map<String, BinlogFeed> feeds = new HashMap<>();

  private @Nullable BinlogReader reader;
  private Set<TableName> tablesRead = Set.of();
  private long serverClockAhead;
  private long definitionsReadBy;
  private long notBefore = Long.MAX_VALUE;
  private long startedAt;
  private boolean backlogged;
  private boolean mustSkip;
  private int failures;

  BinlogStream(BinlogServer server, SourceConfig config, Runnable wake) {
    this.server = server;
    this.config = config;
    this.wake = wake;
  }

  @Nullable BinlogFeed feedOf(String document) {
    return feeds.get(document);
  }

  void subscribe(String document, BinlogFeed feed, long now) {
    if (feeds.put(document, feed) == null
        || (reader != null && !tablesRead.containsAll(feed.tables()))) {
      close();
      notBefore = now + GATHERING_MILLIS;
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

  long dueAt() {
    return reader == null || (reader.hasNews() && hasRoom()) ? notBefore : Long.MAX_VALUE;
  }

  /** Starts the reader if need be, and hands its events to every feed. */
  void pump(long now) throws SQLException {
    if (now < dueAt()) {
      return;
    }
    BinlogReader running = reader;
    if (running == null) {
      start(now);
      startedAt = now;
      return;
    }
    List<BinlogEvent> events = running.take();
    if (events.stream().anyMatch(this::mayBeAppliedTwice)) {
      log.info(
          "A table changed around the binlog reader's start, so it goes on from the present, after a walk");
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

  private boolean isOld(BinlogEvent event, long now) {
    return event instanceof BinlogEvent.RowChange change
        && now + serverClockAhead - change.epochMillis() > BACKLOG_AGE_MILLIS;
  }

  private void start(long now) throws SQLException {
    Set<TableName> tables =
        feeds.values().stream().flatMap(feed -> feed.tables().stream()).collect(Collectors.toSet());
    List<String> problems = server.problems(tables);
    if (!problems.isEmpty()) {
      throw new SetupException(SourceKeys.CAPTURE, String.join(" ", problems));
    }
    Position present = server.present();
    Predicate<Position> readable = server.readable(present);
    feeds.forEach(
        (document, feed) -> {
          if (!readable.test(feed.received())) {
            log.warn(
                "The server no longer has binlog position {}. A full walk brings {} up to date.",
                feed.received(),
                document);
          }
          if (mustSkip || !readable.test(feed.received())) {
            feed.skipUnread(present);
          }
        });
    mustSkip = false;
    Position earliest = Collections.min(feeds.values().stream().map(BinlogFeed::received).toList());
    serverClockAhead = server.epochMillis() - now;
    definitionsReadBy = now + serverClockAhead + DEFINITIONS_READ_WITHIN_MILLIS;
    DebeziumSettings settings =
        DebeziumSettings.of(config, server.isMariaDb(), server.isEncrypted(), tables);
    tablesRead = tables;

    reader = new BinlogReader(settings, earliest, config.connection().timeout(), wake);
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
