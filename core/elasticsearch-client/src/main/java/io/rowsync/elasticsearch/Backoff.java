package io.rowsync.elasticsearch;

import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Paces one thread's retries, and keeps their cause in the log. */
public final class Backoff {
  private static final Logger LOG = LoggerFactory.getLogger(Backoff.class);
  private static final long LONGEST_PAUSE_MS = 5000;
  private static final long LOG_INTERVAL_NANOS = TimeUnit.SECONDS.toNanos(30);

  private final long firstPauseMs;
  private long pauseMs;
  private long nextLog = System.nanoTime();
  private boolean recoveryIsNews;

  public Backoff(Duration firstPause) {
    firstPauseMs = firstPause.toMillis();
  }

  /** The pause before the next attempt. It starts again when part of a request got through. */
  public Duration failed(TransientFault fault, boolean progressed) {
    if (System.nanoTime() - nextLog >= 0) {
      nextLog = System.nanoTime() + LOG_INTERVAL_NANOS;
      recoveryIsNews = true;
      LOG.warn("{} Retrying until it succeeds.", fault.getMessage());
    }
    return pause(progressed);
  }

  /** The same with nothing logged, for a caller that gives up in the end and reports that. */
  public Duration pause(boolean progressed) {
    pauseMs = Math.max(firstPauseMs, progressed ? 0 : Math.min(2 * pauseMs, LONGEST_PAUSE_MS));
    // Jitter keeps the threads from coming back together.
    return Duration.ofMillis(pauseMs - ThreadLocalRandom.current().nextLong(pauseMs / 4 + 1));
  }

  public void succeeded() {
    if (recoveryIsNews) {
      LOG.info("Elasticsearch accepts requests again.");
    }
    recoveryIsNews = false;
    pauseMs = 0;
  }
}
