package io.rowsync.engine.scheduler;

import java.util.concurrent.TimeUnit;

/**
 * Holds one job to its share of time: a step is paid for by {@code cost / share}.
 *
 * <p>One slow step does not tell a costly query from a lock or a frozen server. So a pause is at
 * most three times the one before: a stall is soon forgotten, and a lasting cost soon paid in full.
 */
public final class Pace {
  private static final long FIRST_PAUSE_MILLIS = 1000;
  private static final int GROWTH = 3;

  private long paidUntil = Job.NOW;
  private long pausedUntil = Job.NOW;
  private long lastPauseMillis;

  /**
   * Notes a step that has just ended.
   *
   * @param hasQueried false for a step that says nothing about the database's speed
   */
  public void charge(TimeShare share, long costNanos, boolean hasQueried, long now) {
    long start = now - TimeUnit.NANOSECONDS.toMillis(costNanos);
    long period = costNanos == 0 ? 0 : share.periodMillis(this, costNanos, now);
    long pause =
        Math.min(
            Math.max(paidUntil, start) + period - share.creditMillis - now,
            Math.max(FIRST_PAUSE_MILLIS, GROWTH * lastPauseMillis));
    pausedUntil = now + pause;
    paidUntil = pausedUntil + share.creditMillis;
    lastPauseMillis = Math.max(pause, hasQueried ? 0 : lastPauseMillis);
  }

  long pausedUntil() {
    return pausedUntil;
  }

  boolean isResting(long now) {
    return paidUntil > now;
  }
}
