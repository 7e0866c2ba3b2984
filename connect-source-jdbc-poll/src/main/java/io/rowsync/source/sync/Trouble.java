package io.rowsync.source.sync;

import io.rowsync.database.SchemaChangedException;
import io.rowsync.database.SetupException;
import io.rowsync.database.SqlErrors;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Paces the retries of one kind of work, and decides when its error has lasted too long. */
final class Trouble {
  private static final Logger log = LoggerFactory.getLogger(Trouble.class);
  private static final long FIRST_PAUSE_MILLIS = 50;
  private static final long LONGEST_PAUSE_MILLIS = 5000;
  private static final int MOST_TIMEOUTS = 10;

  private final String subject;
  private final long graceMillis;
  private long pauseMillis;
  private int timeouts;
  private long retryAt = Long.MIN_VALUE;
  private @Nullable Long lastingSince;
  private String cause = "";

  Trouble(String subject, long graceMillis) {
    this.subject = subject;
    this.graceMillis = graceMillis;
  }

  long retryAt() {
    return retryAt;
  }

  boolean isActive() {
    return pauseMillis > 0;
  }

  @Nullable String cause() {
    return isActive() ? cause : null;
  }

  void succeeded() {
    if (isActive()) {
      log.info("{} works again", subject);
      pauseMillis = 0;
      timeouts = 0;
      lastingSince = null;
    }
  }

  /**
   * An outage is waited out for ever. Other errors get the grace, since a migration causes them.
   */
  void failed(Exception error, long now) {
    cause = SqlErrors.describe(error);
    timeouts = SqlErrors.isTooSlow(error) ? timeouts + 1 : 0;
    if (timeouts >= MOST_TIMEOUTS) {
      throw new ConnectException(
          subject
              + " failed: "
              + timeouts
              + " queries in a row took too long. Add the index that they need, or raise query.timeout.ms. "
              + cause);
    }
    if (SqlErrors.isTransient(error)) {
      lastingSince = null;
    } else if (lastingSince == null) {
      lastingSince = now;
    } else if (now - lastingSince >= graceMillis) {
      // The driver's exception is left out: it can quote a URL with its password.
      throw new ConnectException(subject + " failed: " + cause);
    }
    pause(now);
    if (error instanceof SchemaChangedException) {
      log.info("{}: {}", subject, cause);
    } else {
      log.warn("{} failed, and is tried again in {} ms: {}", subject, pauseMillis, cause);
    }
  }

  /** For an error that may last as long as it likes, and so is logged once. */
  void waitFor(SetupException error, long now) {
    String before = cause();
    cause = SqlErrors.describe(error);
    lastingSince = null;
    pause(now);
    if (!cause.equals(before)) {
      log.warn("{} has to wait: {}", subject, cause);
    }
  }

  private void pause(long now) {
    pauseMillis = Math.min(LONGEST_PAUSE_MILLIS, Math.max(FIRST_PAUSE_MILLIS, pauseMillis * 2));
    retryAt = now + pauseMillis;
  }
}
