package io.rowsync.engine.scheduler;

/** Holds the jobs that share it to so many rows a second. */
public final class RowLimit {
  private final double rowsPerSecond;
  private double paidUntil = Double.NEGATIVE_INFINITY;

  /** With 0 there is no limit. */
  public RowLimit(double rowsPerSecond) {
    this.rowsPerSecond = rowsPerSecond == 0 ? Double.POSITIVE_INFINITY : rowsPerSecond;
  }

  public long rowsPerSecond() {
    return (long) rowsPerSecond;
  }

  /** When the next step may start. */
  public long nextAt() {
    return (long) paidUntil;
  }

  public void charge(long rows, long startedAt) {
    paidUntil = Math.max(paidUntil, (double) startedAt) + 1000 * rows / rowsPerSecond;
  }
}
