package io.rowsync.source.feed;

import io.rowsync.source.feed.TrackedRows.Change;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Follows a table by its tracking column.
 *
 * <p>The column is set before the commit, so rows appear behind the newest one seen, the head.
 * Everything past the floor, where the head stood a moment ago, is therefore read again: on every
 * poll while that window is small, and otherwise once, as the floor moves over it. Commits later
 * than that are the sweep's.
 */
public final class PollFeed implements ChangeFeed {
  private static final String START = "";

  /** When this many rows change again at every poll, polling slows, so one write covers more. */
  private static final int HOT_ROWS = 50;

  private static final long REWIND_EVERY_MILLIS = 10_000;

  /** Where the head stood, and how many rows it had just passed. */
  private record Checkpoint(long at, String head, int rows) {}

  private final TrackedRows rows;
  private final Tracer tracer;
  private final Traces traces = new Traces();
  private final PollPace pace;
  private final long lookbackMillis;
  private final int pageRows;

  private final Deque<Checkpoint> checkpoints = new ArrayDeque<>();
  private @Nullable String floor;
  private @Nullable String head;

  /** The positions in the window at the last poll; null while the window is too big to hold. */
  private @Nullable Set<String> window = Set.of();

  private Set<String> changedLastPoll = Set.of();
  private boolean hot;
  private boolean headIsBehind;
  private boolean floorIsBehind;
  private long nextPollAt;
  private long changedAt;
  private long rewoundAt;

  public PollFeed(
      TrackedRows rows, Tracer tracer, PollPace pace, long lookbackMillis, int pageRows) {
    this.rows = rows;
    this.tracer = tracer;
    this.pace = pace;
    this.lookbackMillis = lookbackMillis;
    this.pageRows = pageRows;
    pace.register(rows.name());
  }

  @Override
  public String name() {
    return rows.name();
  }

  @Override
  public void start(@Nullable String position, long now) throws SQLException {
    head = rows.last(null);
    floor = head;
    if (head != null
        && position != null
        && !position.equals(head)
        && (position.equals(START) || rows.isPosition(position))) {
      // New changes flow from the head at once, while the floor works through those missed.
      floor = position.equals(START) ? null : position;
      checkpoints.add(new Checkpoint(now - lookbackMillis, head, pageRows));
      window = null;
      floorIsBehind = true;
    }
    nextPollAt = now;
    rewoundAt = now;
    changedAt = Long.MIN_VALUE / 2;
  }

  @Override
  public long dueAt(boolean mayRepeat) {
    return !traces.isEmpty() || headIsBehind || (floorIsBehind && mayRepeat)
        ? Long.MIN_VALUE
        : nextPollAt;
  }

  @Override
  public boolean isBehind() {
    return !traces.isEmpty() || headIsBehind || floorIsBehind;
  }

  @Override
  public String position() {
    return traces.heldPosition().orElse(floorText());
  }

  @Override
  public void poll(DirtyKeys dirty, boolean mayRepeat, long now) throws SQLException {
    boolean due = now >= nextPollAt;
    if (!traces.isFull()) {
      if (due || headIsBehind) {
        moveHead(dirty, now);
      }
      if (mayRepeat && (due || floorIsBehind)) {
        moveFloor(dirty, now);
      }
      if (due) {
        rewindIfStranded(now);
        nextPollAt = pace.next(rows, now, now - changedAt, hot);
      }
    }
    traces.advance(dirty);
  }

  private void moveHead(DirtyKeys dirty, long now) throws SQLException {
    Set<String> seen = window;
    List<Change> page = rows.between(seen == null ? head : floor, null, pageRows);
    List<Change> unseen =
        seen == null ? page : page.stream().filter(row -> !seen.contains(row.position())).toList();
    if (page.size() == pageRows && !rows.isIndexed()) {
      leaveToWalk(dirty);
      return;
    }
    headIsBehind = page.size() == pageRows;
    Set<String> changed = unseen.stream().map(Change::rowKey).collect(Collectors.toSet());
    hot = changed.stream().filter(changedLastPoll::contains).count() >= HOT_ROWS;
    changedLastPoll = changed;
    if (seen != null) {
      window =
          headIsBehind ? null : page.stream().map(Change::position).collect(Collectors.toSet());
    }
    if (!unseen.isEmpty()) {
      head = page.get(page.size() - 1).position();
      checkpoints.add(new Checkpoint(now, head, unseen.size()));
      changedAt = now;
      trace(unseen);
    }
  }

  private void moveFloor(DirtyKeys dirty, long now) throws SQLException {
    Checkpoint settled = null;
    for (Checkpoint checkpoint : checkpoints) {
      if (now - checkpoint.at() >= lookbackMillis) {
        settled = checkpoint;
      }
    }
    if (settled == null) {
      return;
    }
    if (window == null || rows.isCoarse()) {
      List<Change> page = rows.between(floor, settled.head(), pageRows);
      if (page.size() == pageRows && !rows.isIndexed()) {
        leaveToWalk(dirty);
        return;
      }
      trace(page);
      floorIsBehind = page.size() == pageRows;
      if (floorIsBehind) {
        floor = page.get(page.size() - 1).position();
        return;
      }
    }
    floor = settled.head();
    checkpoints.removeIf(checkpoint -> now - checkpoint.at() >= lookbackMillis);
    if (window == null && checkpoints.stream().mapToLong(Checkpoint::rows).sum() <= pageRows / 2) {
      window = Set.of();
    }
  }

  /** Without an index each page scans the table, so one walk is cheaper than many pages. */
  private void leaveToWalk(DirtyKeys dirty) throws SQLException {
    head = rows.last(null);
    floor = head;
    checkpoints.clear();
    window = Set.of();
    floorIsBehind = false;
    dirty.add(DirtyKeys.Unnamed.EVERYTHING);
  }

  /** After TRUNCATE or a clock set back, new rows land below the floor. It drops to meet them. */
  private void rewindIfStranded(long now) throws SQLException {
    if (floor != null && checkpoints.isEmpty() && now - rewoundAt >= REWIND_EVERY_MILLIS) {
      floor = rows.last(floor);
      head = floor;
      rewoundAt = now;
    }
  }

  private void trace(List<Change> changes) {
    traces.add(tracer, changes.stream().map(Change::rowKey).toList(), floorText());
  }

  private String floorText() {
    return floor == null ? START : floor;
  }
}
