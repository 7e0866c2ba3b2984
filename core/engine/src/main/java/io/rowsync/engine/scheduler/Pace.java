package io.rowsync.engine.scheduler;

import java.util.concurrent.TimeUnit;

/**
 * Holds one job to its share of time: a step is paid for by {@code cost / share}.
 *
 * <p>One slow step does not tell a costly query from a lock or a frozen server. So the first at
 * most doubles the pause, and each further one at most quadruples it. A stall is soon forgotten,
 * and a lasting cost soon paid in full.
 */
public final class Pace {
  private static final long SHORTEST_LIMIT_MILLIS = 100;
  private static final int FIRST_GROWTH = 2;
  private static final int GROWTH = 4;

  private long paidUntil = Job.NOW;
  private long pausedUntil = Job.NOW;

  /** The longest pause that the steps of this round, and of the one before, have allowed. */
  private long limit;

  private long limitOfLastRound;

  /**
   * Notes a step that has just ended.
   *
   * @param endsRound false in the middle of work whose steps differ in cost, such as a pass
   */
  public void charge(TimeShare share, long costNanos, boolean endsRound, long now) {
    long start = now - TimeUnit.NANOSECONDS.toMillis(costNanos);
    long period = costNanos == 0 ? 0 : share.periodMillis(this, costNanos, now);
    long owed = Math.max(paidUntil, start) + period - share.creditMillis - now;
    long pause = Math.min(owed, Math.max(SHORTEST_LIMIT_MILLIS, Math.max(limit, limitOfLastRound)));
    pausedUntil = now + pause;
    paidUntil = pausedUntil + share.creditMillis;
    limit = Math.max(limit, (owed > pause ? GROWTH : FIRST_GROWTH) * pause);
    if (endsRound) {
      limitOfLastRound = limit;
      limit = 0;
    }
  }

  long pausedUntil() {
    return pausedUntil;
  }

  boolean isResting(long now) {
    return paidUntil > now;
  }
}
