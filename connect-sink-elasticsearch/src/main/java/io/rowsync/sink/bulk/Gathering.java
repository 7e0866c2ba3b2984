package io.rowsync.sink.bulk;

import java.util.concurrent.TimeUnit;

/**
 * Spaces out requests that are not full while writes pour in, as they do in small batches from a
 * producer with default settings. Elasticsearch pays for each request with a flush to disk. A
 * trickle of writes never waits.
 */
final class Gathering {
  static final long SPACING_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

  /** So many writes within one spacing are a stream. */
  static final int STREAM_WRITES = 100;

  private long countingSince;
  private int counted;
  private long streamsUntil;
  private long lastRequestAt;

  Gathering(long now) {
    countingSince = now;
    streamsUntil = now;
    lastRequestAt = now - SPACING_NANOS;
  }

  void added(int writes, long now) {
    if (now - countingSince >= SPACING_NANOS) {
      countingSince = now;
      counted = 0;
    }
    counted += writes;
    if (counted >= STREAM_WRITES) {
      streamsUntil = now + 2 * SPACING_NANOS;
    }
  }

  void requested(long now) {
    lastRequestAt = now;
  }

  /** How long a request that is not full should still wait; zero or less if not at all. */
  long nanosToWait(long now) {
    return Math.min(streamsUntil - now, lastRequestAt + SPACING_NANOS - now);
  }
}
