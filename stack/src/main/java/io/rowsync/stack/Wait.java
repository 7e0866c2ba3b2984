package io.rowsync.stack;

import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Polls for a condition. */
public final class Wait {
  private static final long PAUSE_MS = 100;

  private Wait() {}

  /** Returns once the condition holds, or throws with the given message when time is up. */
  public static void until(Duration limit, BooleanSupplier condition, Supplier<String> failure) {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - start > limit.toNanos()) {
        throw new StackException("After " + limit.toSeconds() + " s: " + failure.get());
      }
      Unchecked.run("wait", () -> Thread.sleep(PAUSE_MS));
    }
  }
}
