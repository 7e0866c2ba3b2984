package io.rowsync.connect;

import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Polls for a condition, more often while the wait is short. */
public final class Wait {
  private static final long SHORTEST_PAUSE_MS = 20;
  private static final long LONGEST_PAUSE_MS = 100;

  private Wait() {}

  /** Returns once the condition holds, or throws with the given message when time is up. */
  public static void until(Duration limit, BooleanSupplier condition, Supplier<String> failure) {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      Duration waited = Duration.ofNanos(System.nanoTime() - start);
      if (waited.compareTo(limit) > 0) {
        throw new ServerException("After " + limit.toSeconds() + " s: " + failure.get());
      }
      long pause = Math.max(SHORTEST_PAUSE_MS, Math.min(waited.toMillis() / 20, LONGEST_PAUSE_MS));
      Unchecked.run("wait", () -> Thread.sleep(pause));
    }
  }
}
