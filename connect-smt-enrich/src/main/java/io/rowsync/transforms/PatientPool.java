package io.rowsync.transforms;

import com.zaxxer.hikari.HikariDataSource;
import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeException;
import dev.failsafe.FailsafeExecutor;
import dev.failsafe.RetryPolicy;
import io.rowsync.source.db.ConnectionSettings;
import io.rowsync.source.db.Database;
import io.rowsync.source.db.Dialect;
import io.rowsync.source.db.SqlErrors;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.time.Duration;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Pooled connections that wait out an outage. Connect cannot be left to retry: a worker may drop
 * the record of a transform that throws RetriableException.
 */
final class PatientPool implements AutoCloseable {
  /** Work that is safe to repeat. */
  interface Query<T> {
    T run(Database database) throws SQLException;
  }

  private static final Logger LOG = LoggerFactory.getLogger(PatientPool.class);
  private static final long CONNECTION_WAIT_MILLIS = 2000;

  private final Dialect dialect;
  private final HikariDataSource pool = new HikariDataSource();
  private final FailsafeExecutor<Object> retries =
      Failsafe.with(
          RetryPolicy.builder()
              .handleIf(PatientPool::isOutage)
              .withMaxRetries(-1)
              .withBackoff(Duration.ofMillis(50), Duration.ofSeconds(5))
              .onRetry(
                  event ->
                      LOG.warn(
                          "A lookup failed, and is tried again: {}",
                          describe(event.getLastException())))
              .build());

  PatientPool(ConnectionSettings settings) {
    this.dialect = Dialect.of(settings);
    pool.setDataSource(new SessionSource(dialect));
    // A transform is called by one thread.
    pool.setMaximumPoolSize(1);
    pool.setMinimumIdle(0);
    pool.setReadOnly(true);
    pool.setConnectionTimeout(CONNECTION_WAIT_MILLIS);
    pool.setValidationTimeout(CONNECTION_WAIT_MILLIS / 2);
    pool.setInitializationFailTimeout(-1);
  }

  <T> T run(Query<T> query) {
    try {
      return retries.get(
          () -> {
            try (Database database = new Database(dialect, pool::getConnection)) {
              return query.run(database);
            }
          });
    } catch (FailsafeException e) {
      // The driver's exception is left out: it can quote a URL with its password.
      throw new ConnectException("The lookup failed: " + describe(e.getCause()));
    }
  }

  @Override
  public void close() {
    pool.close();
  }

  /** When the pool has no connection to give, the last attempt to open one tells why. */
  private static boolean isOutage(Throwable error) {
    if (error instanceof SQLTransientConnectionException && error.getCause() == null) {
      return true;
    }
    Throwable reason =
        error instanceof SQLTransientConnectionException
                && error.getCause() instanceof SQLException cause
            ? cause
            : error;
    return reason instanceof SQLException sql && SqlErrors.isPassing(sql);
  }

  private static String describe(@Nullable Throwable error) {
    return error instanceof Exception exception
        ? SqlErrors.describe(exception)
        : String.valueOf(error);
  }
}
