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
  private volatile boolean hasGrown;
  private int lastCount;
  private long fellAt = System.nanoTime();

  RefusalLimit(boolean toleratesAll) {
    this.toleratesAll = toleratesAll;
  }

  /** A task that must go on stops listing them instead. Any thread may call this. */
  boolean takesOneMore(int count) {
    if (count >= LIMIT) {
      hasGrown = true;
    }
    return !toleratesAll || count < LIMIT;
  }

  /**
   * Throws if the task must fail. One that has found too many at its start may first read on.
   *
   * @param isRereading whether some partition is being checked or read again
   * @param isReading whether records are coming
   */
  void check(
      int count,
      boolean isRereading,
      boolean isReading,
      long now,
      Supplier<Optional<Refusal>> example) {
    if (count <= LIMIT || count < lastCount || isRereading || (isReading && !hasGrown)) {
      fellAt = now;
    }
    lastCount = count;
    if (!toleratesAll && ((hasGrown && count > CEILING) || now - fellAt > GRACE.toNanos())) {
      throw new DataException(
          String.format(
              Locale.ROOT,
              "More than %,d documents are refused.%s Nothing is lost: mend the mapping or the rows, and restart the task.",
              LIMIT,
              example.get().map(one -> " One is '" + one.id() + "': " + one.reason()).orElse("")));
    }
  }
}
