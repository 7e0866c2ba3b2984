package io.rowsync.elasticsearch;

import dev.failsafe.Execution;
import dev.failsafe.RetryPolicy;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives the pauses of {@link Retry} to a thread that must not block in them, and logs the cause.
 */
public final class Backoff {
  private static final Logger LOG = LoggerFactory.getLogger(Backoff.class);

  private static final long LOG_INTERVAL_NANOS = TimeUnit.SECONDS.toNanos(30);

  private final RetryPolicy<Object> policy;
  private @Nullable Execution<Object> attempts;
  private long nextLog = System.nanoTime();
  private boolean recoveryIsNews;

  public Backoff(Duration firstPause) {
    policy = Retry.policy(firstPause).build();
  }

  /** The pause before the next attempt. It starts again when part of a request got through. */
  public Duration failed(TransientFault fault, boolean progressed) {
    if (System.nanoTime() - nextLog >= 0) {
      nextLog = System.nanoTime() + LOG_INTERVAL_NANOS;
      recoveryIsNews = true;
      LOG.warn("{} Retrying until it succeeds.", fault.getMessage());
    }
    if (attempts == null || progressed) {
      attempts = Execution.of(policy);
    }
    attempts.recordException(fault);
    return attempts.getDelay();
  }

  public void succeeded() {
    if (recoveryIsNews) {
      LOG.info("Elasticsearch accepts requests again.");
    }
    recoveryIsNews = false;
    attempts = null;
  }
}
