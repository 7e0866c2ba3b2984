package io.rowsync.binlog;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.rowsync.binlog.debezium.BinlogEvent;
import io.rowsync.binlog.debezium.Position;
import io.rowsync.database.TableName;
import io.rowsync.engine.feed.ChangeFeed;
import io.rowsync.engine.feed.Changes;
import io.rowsync.engine.feed.Changes.Unnamed;
import io.rowsync.engine.feed.RowScan;
import io.rowsync.engine.scheduler.Job;
import io.rowsync.engine.scheduler.Step;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One definition's share of the task's binlog stream. */
final class BinlogFeed implements ChangeFeed {
  /** Keeps the position and the age of the last poll current while nothing happens. */
  private static final long IDLE_MILLIS = 1000;

  private static final Logger log = LoggerFactory.getLogger(BinlogFeed.class);
  private static final long LONGEST_VISIBILITY_WAIT_MILLIS = 15_000;
  private static final long SECOND_BUILD_MILLIS = 1000;
  private static final int MOST_ROWS_WAITING = 50_000;

  private final String document;
  private final BinlogStream stream;
  private final Map<String, List<Watch>> watches;
  private final Pattern tableNames;

  /** Findings wait here until a SELECT can see their transactions. */
  private final Deque<Findings> waiting = new ArrayDeque<>();

  private int rowsWaiting;
  private int rowsOfTransaction;
  private @Nullable Position received;
  private @Nullable Position stored;
  private long nextPollAt = Job.NOW;
  private long nextVisibilityCheckAt = Job.NOW;
  private long invisibleSince = Job.NEVER;

  BinlogFeed(String document, List<Watch> watches, BinlogStream stream) {
    this.document = document;
    this.stream = stream;
    this.watches =
        watches.stream()
            .collect(
                Collectors.groupingBy(watch -> watch.table().toString().toLowerCase(Locale.ROOT)));
    String names =
        watches.stream()
            .map(watch -> Pattern.quote(watch.table().name()))
            .distinct()
            .collect(joining("|"));
    this.tableNames =
        Pattern.compile(
            "(?iu)(?<![\\w$])(?:" + names + ")(?![\\w$])|\\bDROP\\s+(?:DATABASE|SCHEMA)\\b");
  }

  @Override
  public String name() {
    return "binlog";
  }

  @Override
  public Runnable start(@Nullable String position, Changes changes) throws SQLException {
    Optional<Position> given = Optional.ofNullable(position).flatMap(Position::parse);
    Position from = given.isPresent() ? given.get() : stream.binlog().present();
    return () -> {
      BinlogFeed replaced = stream.feedOf(document);
      if (replaced != null) {
        received = replaced.received();
        waiting.addAll(replaced.waiting);
        rowsWaiting = replaced.rowsWaiting;
      } else {
        received = from;
        stored = given.orElse(null);
        if (given.isEmpty()) {
          changes.add(Unnamed.EVERYTHING);
        }
      }
      stream.subscribe(document, this);
    };
  }

  @Override
  public boolean isBlocked() {
    return stream.isStarting();
  }

  @Override
  public long dueAt() {
    long dueAt = Math.min(nextPollAt, stream.dueAt());
    return waiting.isEmpty() ? dueAt : Math.min(dueAt, nextVisibilityCheckAt);
  }

  @Override
  public Step poll(Changes changes, long now) {
    Optional<Step> start = stream.start(now);
    if (start.isPresent()) {
      return start.get();
    }
    try {
      stream.pump(this, now);
    } catch (SQLException e) {
      return () -> {
        throw e;
      };
    }
    nextPollAt = now + IDLE_MILLIS - Math.floorMod(now, IDLE_MILLIS);

    List<Findings> all = List.copyOf(waiting);
    return () -> {
      List<Findings> some = all;
      Binlog.Visibility visibility = visibility(some);
      if (visibility == Binlog.Visibility.NOT_YET && all.size() > 1) {
        some = all.subList(0, 1);
        visibility = visibility(some);
      }
      return take(some, visibility, changes, now);
    };
  }

  @Override
  public boolean isBehind() {
    return !waiting.isEmpty() || stream.isBehind();
  }

  @Override
  public boolean isFlooded() {
    return rowsOfTransaction > Changes.LIVE_ROWS;
  }

  @Override
  public String position() {
    return unnamedFrom().toString();
  }

  @Override
  public void stop() {
    stream.unsubscribe(document, this);
  }

  Position received() {
    return requireNonNull(received);
  }

  Set<TableName> tables() {
    return watches.values().stream()
        .flatMap(List::stream)
        .map(Watch::table)
        .collect(Collectors.toSet());
  }

  boolean hasRoom() {
    return rowsWaiting < MOST_ROWS_WAITING;
  }

  boolean concerns(BinlogEvent.Ddl ddl) {
    return tableNames.matcher(ddl.subject()).find()
        && tables().stream()
            .map(TableName::database)
            .anyMatch(name -> name.equalsIgnoreCase(ddl.database()) || ddl.sql().contains(name));
  }

  /**
   * Goes on from a later position. A walk finds what happened before it, under a new plan, since a
   * table or a foreign key may have been altered.
   */
  void skipUnread(Position position) {
    Findings gap = new Findings(unnamedFrom());
    gap.place = null;
    gap.unnamed.addAll(List.of(Unnamed.EVERYTHING, Unnamed.SCHEMA));
    received = position;
    waiting.clear();
    waiting.add(gap);
    rowsWaiting = gap.size();
  }

  void receive(List<BinlogEvent> events) {
    Findings findings = new Findings(received());
    for (BinlogEvent event : events) {
      // The stream starts where the definition that is furthest behind needs it to.
      if (received().isAfter(event.resumeAt())) {
        continue;
      }
      if (event.resumeAt().isAfter(received())) {
        rowsOfTransaction = 0;
      }
      received = event.resumeAt();
      if (event instanceof BinlogEvent.RowChange change) {
        for (Watch watch : watches.getOrDefault(change.table(), List.of())) {
          watch.see(change, findings);
          rowsOfTransaction++;
        }
      } else if (event instanceof BinlogEvent.Ddl ddl && concerns(ddl)) {
        findings.add(Unnamed.SCHEMA, ddl);
        findings.add(Unnamed.EVERYTHING, ddl);
      }
    }
    if (!findings.isEmpty()) {
      waiting.add(findings);
      rowsWaiting += findings.size();
    }
  }

  /** From where everything that has yet to be named would be read again. */
  private Position unnamedFrom() {
    return waiting.isEmpty() ? received() : waiting.element().resumeAt;
  }

  /** Once the last is visible, all are. */
  private Binlog.Visibility visibility(List<Findings> findings) throws SQLException {
    Position place = findings.isEmpty() ? null : findings.get(findings.size() - 1).place;
    return place == null ? Binlog.Visibility.VISIBLE : stream.binlog().visibility(place);
  }

  private Runnable take(
      List<Findings> taken, Binlog.Visibility visibility, Changes changes, long now) {
    return () -> {
      // Another definition's step may have made this feed skip.
      if (taken.isEmpty() || !taken.get(0).equals(waiting.peek())) {
        return;
      }
      if (visibility == Binlog.Visibility.NOT_YET && !hasWaitedInVain(now)) {
        return;
      }
      invisibleSince = Job.NEVER;
      Findings all = new Findings(unnamedFrom());
      for (Findings findings : taken) {
        rowsWaiting -= waiting.remove().size();
        all.unnamed.addAll(findings.unnamed);
        // The transaction at the stored position may have been sent before the restart.
        if (findings.resumeAt.equals(stored)) {
          repeat(findings, changes, now);
        } else {
          all.addRows(findings);
        }
        if (visibility == Binlog.Visibility.UNKNOWN) {
          repeat(findings, changes, now + SECOND_BUILD_MILLIS);
        }
      }
      all.rows.forEach((tracer, rows) -> changes.add(tracer, List.copyOf(rows)));
      all.unnamed.forEach(changes::add);
    };
  }

  private boolean hasWaitedInVain(long now) {
    invisibleSince = Math.min(invisibleSince, now);
    if (now - invisibleSince < LONGEST_VISIBILITY_WAIT_MILLIS) {
      nextVisibilityCheckAt = now + 1 + (now - invisibleSince) / 4;
      return false;
    }
    // The pool may lead to another server by now, which a new start finds out.
    log.warn(
        "Binlog position {} has not become visible to a SELECT, so {} is swept",
        waiting.element().place,
        document);
    waiting.element().unnamed.add(Unnamed.CHANGES);
    stream.close();
    return true;
  }

  private static void repeat(Findings findings, Changes changes, long notBefore) {
    findings.rows.forEach(
        (tracer, rows) ->
            RowScan.of(tracer, List.copyOf(rows))
                .forEach(scan -> changes.addRepeat(scan, notBefore)));
  }
}
