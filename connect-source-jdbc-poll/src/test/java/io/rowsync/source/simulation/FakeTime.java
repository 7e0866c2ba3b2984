package io.rowsync.source.simulation;

import io.rowsync.time.Time;
import java.time.Instant;
import java.util.concurrent.TimeUnit;

/** A clock that only the test moves. The wall clock can be set apart from the monotonic one. */
final class FakeTime implements Time {
  long elapsedMillis;

  long skewMillis;

  @Override
  public long nanos() {
    return TimeUnit.MILLISECONDS.toNanos(elapsedMillis);
  }

  @Override
  public Instant now() {
    return Instant.parse("2025-01-01T00:00:00Z").plusMillis(elapsedMillis + skewMillis);
  }
}
