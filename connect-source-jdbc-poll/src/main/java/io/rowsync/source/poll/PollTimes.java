package io.rowsync.source.poll;

import io.rowsync.engine.scheduler.Schedule;
import io.rowsync.time.Time;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** When a task's polling feeds ask again, if their polls are cheap. */
public final class PollTimes {
  /** Idle feeds together ask at most once in this time. */
  private static final long IDLE_SPACING_MILLIS = 40;

  private static final long IDLE_AFTER_MILLIS = 30_000;

  private final Time time;
  private final long intervalMillis;
  private final @Nullable Schedule schedule;
  private final Set<String> feeds = ConcurrentHashMap.newKeySet();

  public PollTimes(Time time, long intervalMillis, @Nullable Schedule schedule) {
    this.time = time;
    this.intervalMillis = intervalMillis;
    this.schedule = schedule;
  }

  void register(String feed) {
    feeds.add(feed);
  }

  /** When to follow a poll that began at {@code startedAt} and has just ended. */
  long next(long startedAt, long changedAt) {
    if (schedule != null) {
      return time.millis() + schedule.millisUntilNext(time.now());
    }
    boolean isIdle = changedAt < startedAt - IDLE_AFTER_MILLIS;
    long next =
        startedAt + Math.max(intervalMillis, isIdle ? feeds.size() * IDLE_SPACING_MILLIS : 0);
    // Feeds with the same pause fall due together, so the task wakes once for all of them.
    return next - Math.floorMod(next, intervalMillis);
  }
}
