package io.rowsync.elasticsearch;

import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeException;
import dev.failsafe.RetryPolicy;
import dev.failsafe.RetryPolicyBuilder;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/** The retry policy for a {@link TransientFault}, and calls that block until it ends. */
public final class Retry {
  private static final Duration FIRST_PAUSE = Duration.ofMillis(100);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(5);

  /** Keeps threads from coming back together. */
  private static final double JITTER = 0.125;

  private Retry() {}

  /** Retries without end, with pauses that double. */
  static RetryPolicyBuilder<Object> policy(Duration firstPause) {
    RetryPolicyBuilder<Object> policy =
        RetryPolicy.builder().handle(TransientFault.class).withMaxRetries(-1).withJitter(JITTER);
    return firstPause.compareTo(LONGEST_PAUSE) < 0
        ? policy.withBackoff(firstPause, LONGEST_PAUSE)
        : policy.withDelay(firstPause);
  }

  /** Throws the last fault when the retries are used up. */
  public static <T extends @Nullable Object> T atMost(int retries, Supplier<T> request) {
    return Failsafe.with(policy(FIRST_PAUSE).withMaxRetries(retries).build()).get(request::get);
  }

  /**
   * Throws a {@link ConnectException} once faults have lasted for the timeout. It counts from the
   * first fault, so a request that itself timed out is repeated too.
   */
  public static <T extends @Nullable Object> T within(
      Duration timeout, BooleanSupplier isCancelled, Supplier<T> request)
      throws InterruptedException {
    AtomicReference<@Nullable Long> firstFault = new AtomicReference<>();
    RetryPolicy<Object> policy =
        policy(FIRST_PAUSE)
            .abortOn(
                fault -> {
                  long now = System.nanoTime();
                  Long first = firstFault.compareAndExchange(null, now);
                  long lasted = first == null ? 0 : now - first;
                  return isCancelled.getAsBoolean() || lasted >= timeout.toNanos();
                })
            .build();
    try {
      return Failsafe.with(policy).get(request::get);
    } catch (TransientFault fault) {
      throw new ConnectException(fault.getMessage(), fault);
    } catch (FailsafeException e) {
      // Only the pause throws anything checked, and Failsafe has set the flag again.
      Thread.interrupted();
      throw new InterruptedException();
    }
  }
}
