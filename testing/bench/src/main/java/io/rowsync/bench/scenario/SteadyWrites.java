package io.rowsync.bench.scenario;

import io.rowsync.bench.rig.Stopwatch;
import io.rowsync.stack.Sql;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;

/** Updates and deletes by turns, 100 a second, all over narrow. It keeps to rows with odd ids. */
final class SteadyWrites implements AutoCloseable {
  private static final int PER_SECOND = 100;

  private final CompletableFuture<Void> writing;
  private volatile boolean isClosed;

  /** Takes the session over. */
  SteadyWrites(Sql session, long rows) {
    writing =
        CompletableFuture.runAsync(
            () -> write(session, rows), work -> new Thread(work, "steady writes").start());
  }

  private void write(Sql session, long rows) {
    var random = new SplittableRandom();
    var watch = new Stopwatch();
    try (session) {
      for (long done = 0; !isClosed; done++) {
        watch.sleepUntil((double) done / PER_SECOND);
        session.update(
            done % 2 == 0
                ? "UPDATE narrow SET quantity = quantity + 1 WHERE id = ?"
                : "DELETE FROM narrow WHERE id = ?",
            random.nextLong(rows) | 1);
      }
    }
  }

  /** Throws if a write has failed. */
  @Override
  public void close() {
    isClosed = true;
    writing.join();
  }
}
