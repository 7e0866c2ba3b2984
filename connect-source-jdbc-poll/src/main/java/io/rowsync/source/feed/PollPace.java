package io.rowsync.source.feed;

import io.rowsync.source.time.Schedule;
import io.rowsync.time.Time;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decides when each of a task's polling feeds asks again. */
public final class PollPace {
  /** Idle feeds together ask at most once in this time. */
  private static final long IDLE_SPACING_MILLIS = 40;

  private static final long IDLE_AFTER_MILLIS = 30_000;
  private static final long HOT_PAUSE_MILLIS = 200;

  /** A scan without an index rests this many times as long as it ran. */
  private static final long UNINDEXED_REST = 50;

  /** Feeds whose scans take this long share one allowance of time. */
  private static final long LONG_SCAN_MILLIS = 50;

  private final Time time;
  private final long intervalMillis;
  private final @Nullable Schedule schedule;
  private final Set<String> feeds = new HashSet<>();
  private final Set<String> longScans = new HashSet<>();

  public PollPace(Time time, long intervalMillis, @Nullable Schedule schedule) {
    this.time = time;
    this.intervalMillis = intervalMillis;
    this.schedule = schedule;
  }

  void register(String feed) {
    feeds.add(feed);
  }

  /** When to follow a poll that began at {@code startedAt} and has just ended. */
  long next(TrackedRows rows, long startedAt, long quietMillis, boolean hot) {
    long now = time.millis();
    if (schedule != null) {
      return now + schedule.millisUntilNext(time.now());
    }
    long pause = hot ? Math.max(intervalMillis, HOT_PAUSE_MILLIS) : intervalMillis;
    if (quietMillis > IDLE_AFTER_MILLIS) {
      pause = Math.max(pause, feeds.size() * IDLE_SPACING_MILLIS);
    }
    if (!rows.isIndexed()) {
      long took = now - startedAt;
      if (took >= LONG_SCAN_MILLIS) {
        longScans.add(rows.name());
      }
      pause =
          Math.max(
              pause, took * UNINDEXED_REST * (took >= LONG_SCAN_MILLIS ? longScans.size() : 1));
    }
    // Feeds with the same pause fall due together, so the task wakes once for all of them.
    return (startedAt + pause) - Math.floorMod(startedAt + pause, intervalMillis);
  }
}
