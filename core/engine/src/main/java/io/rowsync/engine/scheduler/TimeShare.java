package io.rowsync.engine.scheduler;

import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** A share of time, divided evenly among the jobs that want more than it gives. */
public final class TimeShare {
  private final int percent;
  private final Set<Pace> resting = new HashSet<>();

  /** A job that has been idle may put off this much rest. */
  final long creditMillis;

  /**
   * A share that is not in use yet.
   *
   * @param burst how long a job that has been idle may work without a rest
   */
  public TimeShare(int percent, Duration burst) {
    this.percent = Math.max(1, percent);
    this.creditMillis = burst.toMillis() * 100 / this.percent;
  }

  /** The time in which a step of this cost is paid for. */
  long periodMillis(Pace pace, long costNanos, long now) {
    resting.removeIf(other -> !other.isResting(now));
    resting.add(pace);
    return TimeUnit.NANOSECONDS.toMillis(costNanos / percent * 100 * resting.size());
  }
}
