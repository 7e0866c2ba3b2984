package io.rowsync.sink.bulk;

import java.time.Duration;
import java.util.function.LongSupplier;

/**
 * Whether the task can trust that it still owns its partitions. After a freeze, another task may
 * have written past what this one holds, and Elasticsearch forgets the version of a delete within a
 * minute. So writes wait until the consumer has had time to hear of a rebalance, which drops them.
 */
public final class Lease {
  /** Below Kafka's default session timeout, and Elasticsearch's default index.gc_deletes. */
  static final Duration TERM = Duration.ofSeconds(30);

  /** Several of the consumer's heartbeats. */
  static final Duration PROBATION = Duration.ofSeconds(10);

  private final LongSupplier nanoClock;
  private long renewed;
  private long validFrom;

  public Lease(LongSupplier nanoClock) {
    this.nanoClock = nanoClock;
    renewed = nanoClock.getAsLong();
    validFrom = renewed;
  }

  /** Call when the group has just handed out partitions. */
  public synchronized void grant() {
    renewed = nanoClock.getAsLong();
    validFrom = renewed;
  }

  /** Call after each poll of the consumer. */
  public synchronized void renew() {
    long now = nanoClock.getAsLong();
    if (now - renewed > TERM.toNanos()) {
      validFrom = now + PROBATION.toNanos();
    }
    renewed = now;
  }

  synchronized boolean isValid() {
    long now = nanoClock.getAsLong();
    return now - renewed <= TERM.toNanos() && now - validFrom >= 0;
  }
}
