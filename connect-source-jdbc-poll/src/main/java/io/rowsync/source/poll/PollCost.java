package io.rowsync.source.poll;

import java.time.Duration;

/** Decides how much of one feed's polls counts against the share of polls. */
final class PollCost {
  /** The rows of a large open transaction slow an index down, but only until it ends. */
  private static final Duration GRACE = Duration.ofSeconds(10);

  private final TrackedRows rows;
  private long costlyNanos;

  PollCost(TrackedRows rows) {
    this.rows = rows;
  }

  long of(long pollNanos) {
    costlyNanos = rows.isCheap(pollNanos) ? 0 : costlyNanos + pollNanos;
    return costlyNanos > (rows.isIndexed() ? GRACE.toNanos() : 0) ? pollNanos : 0;
  }
}
