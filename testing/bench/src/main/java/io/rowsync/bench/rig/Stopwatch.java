package io.rowsync.bench.rig;

import java.util.concurrent.locks.LockSupport;

/** Seconds since its creation. */
public final class Stopwatch {
  private final long start = System.nanoTime();

  public double seconds() {
    return (System.nanoTime() - start) / 1e9;
  }

  /** Returns once the watch shows the given time. */
  public void sleepUntil(double seconds) {
    while (seconds() < seconds) {
      LockSupport.parkNanos((long) ((seconds - seconds()) * 1e9));
    }
  }

  public static void sleep(double seconds) {
    new Stopwatch().sleepUntil(seconds);
  }
}
