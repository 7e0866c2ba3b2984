package io.rowsync.source.sweep;

import io.rowsync.time.Time;
import java.util.concurrent.TimeUnit;

/** Lets some work use a fixed share of time. What it leaves unused is saved for a short burst. */
public final class TimeShare {
  private static final long LONGEST_BURST_NANOS = TimeUnit.SECONDS.toNanos(2);

  private final Time time;
  private final int percent;
  private long savedNanos = LONGEST_BURST_NANOS;
  private long countedUpTo;

  public TimeShare(Time time, int percent) {
    this.time = time;
    this.percent = percent;
    this.countedUpTo = time.nanos();
  }

  public boolean hasTime() {
    long now = time.nanos();
    savedNanos = Math.min(LONGEST_BURST_NANOS, savedNanos + (now - countedUpTo) / 100 * percent);
    countedUpTo = now;
    return percent > 0 && savedNanos > 0;
  }

  public void spend(long nanos) {
    // A call that waited for a timeout must not put the sweep off for many minutes.
    savedNanos -= Math.min(nanos, 5 * LONGEST_BURST_NANOS);
  }
}
