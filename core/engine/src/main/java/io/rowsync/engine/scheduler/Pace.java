package io.rowsync.engine.scheduler;

import java.util.concurrent.TimeUnit;

/**
 * Holds one job to its share of time: a step is paid for by {@code cost / share}.
 *
 * <p>One slow step does not tell a costly query from a lock or a frozen server. So a pause is at
 * most three times the longest of this round and the last: a stall is soon forgotten, and a lasting
 * cost soon paid in full.
 */
public final class Pace {
  private static final long FIRST_PAUSE_MILLIS = 1000;
  private static final int GROWTH = 3;

  private long paidUntil = Job.NOW;
  private long pausedUntil = Job.NOW;
  private long longestPause;
  private long longestOfLastRound;

  /**
   * Notes a step that has just ended.
   *
   * @param endsRound false in the middle of work whose steps differ in cost, such as a pass
   */
  public void charge(TimeShare share, long costNanos, boolean endsRound, long now) {
    long start = now - TimeUnit.NANOSECONDS.toMillis(costNanos);
    long period = costNanos == 0 ? 0 : share.periodMillis(this, costNanos, now);
    long pause =
        Math.min(
            Math.max(paidUntil, start) + period - share.creditMillis - now,
            Math.max(FIRST_PAUSE_MILLIS, GROWTH * Math.max(longestPause, longestOfLastRound)));
    pausedUntil = now + pause;
    paidUntil = pausedUntil + share.creditMillis;
    longestPause = Math.max(longestPause, pause);
    if (endsRound) {
      longestOfLastRound = longestPause;
      longestPause = 0;
    }
  }

  long pausedUntil() {
    return pausedUntil;
  }

  boolean isResting(long now) {
    return paidUntil > now;
  }
}
