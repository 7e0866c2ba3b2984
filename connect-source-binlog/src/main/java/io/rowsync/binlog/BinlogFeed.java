package io.rowsync.binlog;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.rowsync.binlog.debezium.BinlogEvent;
import io.rowsync.binlog.debezium.Position;
import io.rowsync.database.TableName;
import io.rowsync.source.feed.ChangeFeed;
import io.rowsync.source.feed.DirtyKeys;
import io.rowsync.source.feed.DirtyKeys.Unnamed;
import io.rowsync.source.feed.Traces;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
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
  private static final int MOST_WAITING = 4;
  private static final int MOST_ROWS_TO_REPEAT = 100_000;

  private record Repeat(Findings findings, long dueAt) {}

  private final String document;
  private final BinlogStream stream;
  private final BinlogServer server;
  private final Map<String, List<Watch>> watches;
  private final Pattern tableNames;

  /** Findings go from waiting to be visible, to traces, and some to a second build later. */
  private final Deque<Findings> waiting = new ArrayDeque<>();

  private final Traces traces = new Traces();
  private final Deque<Repeat> repeats = new ArrayDeque<>();
  private final Traces repeatTraces = new Traces();
  private final HotRows hotRows = new HotRows();
  private int rowsToRepeat;

  private @Nullable Position received;
  private @Nullable Position stored;
  private long nextPollAt = Long.MIN_VALUE;
  private long nextVisibilityCheckAt = Long.MIN_VALUE;
  private long invisibleSince = Long.MAX_VALUE;

  BinlogFeed(String document, List<Watch> watches, BinlogStream stream, BinlogServer server) {
    this.document = document;
    this.stream = stream;
    this.server = server;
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
  public void start(@Nullable String position, long now) throws SQLException {
    BinlogFeed replaced = stream.feedOf(document);
    stored = position == null ? null : Position.parse(position).orElse(null);
    if (replaced != null) {
      // What the old plan had found but not traced cannot be trusted to work any more.
      received = replaced.received();
      if (replaced.heldPosition().isPresent()) {
        skipTo(received);
      }
    } else if (stored == null) {
      skipTo(server.present());
    } else {
      received = stored;
    }
    stream.subscribe(document, this, now);
  }

  @Override
  public long dueAt(boolean mayRepeat) {
    if (!traces.isEmpty() || !repeatTraces.isEmpty()) {
      return Long.MIN_VALUE;
    }
    long dueAt = Math.min(nextPollAt, Math.min(stream.dueAt(), hotRows.dueAt()));
    if (!waiting.isEmpty()) {
      dueAt = Math.min(dueAt, nextVisibilityCheckAt);
    }
    return mayRepeat && !repeats.isEmpty() ? Math.min(dueAt, repeats.element().dueAt()) : dueAt;
  }

  @Override
  public void poll(DirtyKeys dirty, boolean mayRepeat, long now) throws SQLException {
    stream.pump(now);
    nextPollAt = now + IDLE_MILLIS - Math.floorMod(now, IDLE_MILLIS);
    while (!waiting.isEmpty()
        && !traces.isFull()
        && takeIfVisible(waiting.element(), dirty, mayRepeat, now)) {
      waiting.remove();
    }
    while (mayRepeat
        && !repeats.isEmpty()
        && now >= repeats.element().dueAt()
        && !repeatTraces.isFull()) {
      Findings findings = repeats.remove().findings();
      rowsToRepeat -= findings.rowCount();
      trace(findings, repeatTraces, dirty, now);
    }
    traces.advance(dirty);
    repeatTraces.advance(dirty);
    hotRows.advance(dirty, now);
  }

  @Override
  public boolean isBehind() {
    return !waiting.isEmpty() || !traces.isEmpty() || stream.isBehind();
  }

  @Override
  public String position() {
    return heldPosition().orElse(received()).toString();
  }

  @Override
  public void stop() {
    stream.unsubscribe(document, this);
  }

  /** From where everything that has been found but not yet named would be read again. */
  private Optional<Position> heldPosition() {
    Stream<Position> queued =
        Stream.concat(waiting.stream().limit(1), repeats.stream().limit(1).map(Repeat::findings))
            .map(findings -> findings.resumeAt);
    Stream<Position> traced =
        Stream.of(traces, repeatTraces)
            .flatMap(open -> open.heldPosition().flatMap(Position::parse).stream());
    return Stream.of(queued, traced, hotRows.heldPosition().stream())
        .flatMap(positions -> positions)
        .min(Comparator.naturalOrder());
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
    return waiting.size() < MOST_WAITING;
  }

  boolean concerns(BinlogEvent.Ddl ddl) {
    return tableNames.matcher(ddl.subject()).find()
        && tables().stream()
            .map(TableName::database)
            .anyMatch(name -> name.equalsIgnoreCase(ddl.database()) || ddl.sql().contains(name));
  }

  /** Passes over a part of the binlog, in which a table or a foreign key may have been altered. */
  void skipUnread(Position position) {
    skipTo(position);
    waiting.element().unnamed.add(Unnamed.SCHEMA);
  }

  /** Goes on from a later position, and has a walk find what happened before it. */
  private void skipTo(Position position) {
    received = position;
    waiting.clear();
    Findings gap = new Findings(position);
    // No transaction is waited for.
    gap.place = new Position(position.server(), "", 0, "");
    gap.unnamed.add(Unnamed.EVERYTHING);
    waiting.add(gap);
  }

  void receive(List<BinlogEvent> events) {
    Findings findings = new Findings(received());
    for (BinlogEvent event : events) {
      // The stream starts where the definition that is furthest behind needs it to.
      if (received().isAfter(event.resumeAt())) {
        continue;
      }
      received = event.resumeAt();
      if (event instanceof BinlogEvent.RowChange change) {
        for (Watch watch : watches.getOrDefault(change.table(), List.of())) {
          watch.see(change, findings);
        }
      } else if (event instanceof BinlogEvent.Ddl ddl && concerns(ddl)) {
        findings.add(Unnamed.SCHEMA, ddl);
        findings.add(Unnamed.EVERYTHING, ddl);
      }
    }
    if (!findings.isEmpty()) {
      waiting.add(findings);
    }
  }

  private boolean takeIfVisible(Findings findings, DirtyKeys dirty, boolean mayRepeat, long now)
      throws SQLException {
    if (!server.isVisible(findings.place)) {
      invisibleSince = Math.min(invisibleSince, now);
      if (now - invisibleSince < LONGEST_VISIBILITY_WAIT_MILLIS) {
        nextVisibilityCheckAt = now + 1 + (now - invisibleSince) / 4;
        return false;
      }
      // The task's connection may lead to another server by now, which a new start finds out.
      log.warn(
          "Binlog position {} has not become visible to a SELECT, so {} is swept",
          findings.place,
          document);
      findings.unnamed.add(Unnamed.CHANGES);
      stream.close();
    }
    invisibleSince = Long.MAX_VALUE;
    // The transaction at the stored position may have been sent before the restart.
    boolean maySendTwice = !mayRepeat && findings.resumeAt.equals(stored);
    boolean mayBeEarly = !findings.rows.isEmpty() && !server.tellsVisibility(findings.place);
    if (!maySendTwice) {
      trace(findings, traces, dirty, now);
    }
    if (maySendTwice || mayBeEarly) {
      repeatLater(findings, mayBeEarly ? now + SECOND_BUILD_MILLIS : now, dirty);
    }
    return true;
  }

  private void repeatLater(Findings findings, long dueAt, DirtyKeys dirty) {
    if (rowsToRepeat > MOST_ROWS_TO_REPEAT) {
      findings.unnamed.forEach(dirty::add);
      dirty.add(Unnamed.CHANGES);
    } else {
      rowsToRepeat += findings.rowCount();
      repeats.add(new Repeat(findings, dueAt));
    }
  }

  private void trace(Findings findings, Traces into, DirtyKeys dirty, long now) {
    findings.unnamed.forEach(dirty::add);
    findings.unnamed.clear();
    findings.rows.forEach(
        (tracer, rows) ->
            into.add(
                tracer,
                hotRows.sift(tracer, rows, findings.resumeAt, now),
                findings.resumeAt.toString()));
  }
}
