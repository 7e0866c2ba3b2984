package io.rowsync.sink.recovery;

import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.kafka.connect.errors.DataException;

/** How many documents a task sets aside before it gives up, since each takes memory. */
final class RefusalLimit {
  static final int LIMIT = 10_000;

  /** What a task takes on while it is above the limit, and waits for corrections. */
  private static final int CEILING = 10 * LIMIT;

  /** After a restart, the corrections of refused rows lie further on in the topic. */
  private static final Duration GRACE = Duration.ofSeconds(10);

  private final boolean toleratesAll;
  private int lastCount;
  private long fellAt = System.nanoTime();

  RefusalLimit(boolean toleratesAll) {
    this.toleratesAll = toleratesAll;
  }

  /** A task that must go on stops listing them instead. */
  boolean hasRoom(int count) {
    return !toleratesAll || count < LIMIT;
  }

  /** Throws if the task must fail. */
  void check(int count, long now, Supplier<Optional<Refusal>> example) {
    // Those that a start finds saved are no growth: they may be about to clear.
    boolean overflows = !toleratesAll && count > CEILING && count > lastCount && lastCount > LIMIT;
    if (toleratesAll || count <= LIMIT || count < lastCount) {
      fellAt = now;
    }
    lastCount = count;
    if (overflows || now - fellAt > GRACE.toNanos()) {
      throw new DataException(
          String.format(
              Locale.ROOT,
              "More than %,d documents are refused.%s Nothing is lost: mend the mapping or the rows, and restart the task.",
              LIMIT,
              example.get().map(one -> " One is '" + one.id() + "': " + one.reason()).orElse("")));
    }
  }
}
