package io.rowsync.reader;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * Tells up to which sequence number every write has become visible. A write gets its number before
 * it is indexed, so a refresh can show a later one without it.
 */
final class Settling {
  private record Sighting(long sequence, long nanos) {}

  private final long waitNanos;
  private final Deque<Sighting> recent = new ArrayDeque<>();
  private long settled = -1;

  Settling(Duration wait) {
    waitNanos = wait.toNanos();
  }

  /** Notes the newest visible write. Returns the newest that was seen at least the wait ago. */
  long settled(long newest, long nowNanos) {
    // A copy that shows less than was seen before has to earn those numbers again.
    settled = Math.min(settled, newest);
    recent.removeIf(sighting -> sighting.sequence() > newest);
    if (newest > (recent.isEmpty() ? settled : recent.getLast().sequence())) {
      recent.add(new Sighting(newest, nowNanos));
    }
    while (!recent.isEmpty() && nowNanos - recent.getFirst().nanos() >= waitNanos) {
      settled = recent.removeFirst().sequence();
    }
    return settled;
  }

  void forget() {
    recent.clear();
    settled = -1;
  }
}
