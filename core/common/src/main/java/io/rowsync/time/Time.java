package io.rowsync.time;

import java.time.Instant;
import java.util.concurrent.TimeUnit;

/** The clocks, so that tests can move them. */
public interface Time {
  Time SYSTEM =
      new Time() {
        @Override
        public long nanos() {
          return System.nanoTime();
        }

        @Override
        public Instant now() {
          return Instant.now();
        }
      };

  /** Monotonic, for pauses and ages. */
  long nanos();

  /** The wall clock, for versions and schedules. */
  Instant now();

  default long millis() {
    return TimeUnit.NANOSECONDS.toMillis(nanos());
  }
}
