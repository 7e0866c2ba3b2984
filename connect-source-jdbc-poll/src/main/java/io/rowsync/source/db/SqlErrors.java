package io.rowsync.source.db;

import io.rowsync.plugin.Secrets;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Sorts the database's errors into those that pass and those that need a person. */
public final class SqlErrors {
  private static final Set<Integer> PASSING =
      Set.of(
          1040, 1203, 1226, // too many connections, or an hourly quota
          1047, 1053, // starting or stopping
          1205, 1213, // lock wait, deadlock
          1317, 1927, 4031, // killed, or closed for being idle
          1412); // the table was rebuilt under the snapshot
  private static final Set<Integer> TOO_SLOW = Set.of(1969, 3024);
  private static final Set<Integer> LOGIN_REFUSED = Set.of(1045, 1698);
  private static final int NO_SUCH_TABLE = 1146;
  private static final int NO_SUCH_DATABASE = 1049;

  private static final Pattern UNKNOWN_COLUMN =
      Pattern.compile("Unknown column '(?:[^']*\\.)?([^'.]*)'");

  private SqlErrors() {}

  /** Whether the error is an outage, to be waited out however long it takes. */
  public static boolean isPassing(Exception error) {
    return error instanceof SQLException sql
        && (sql instanceof SQLTimeoutException
            || isTooSlow(sql)
            || PASSING.contains(sql.getErrorCode())
            || String.valueOf(sql.getSQLState()).startsWith("08"));
  }

  /** Whether the server itself ended a statement at the timeout. A wait for a lock ends sooner. */
  public static boolean isTooSlow(Exception error) {
    return error instanceof SQLException sql && TOO_SLOW.contains(sql.getErrorCode());
  }

  public static boolean isLoginRefused(SQLException error) {
    return LOGIN_REFUSED.contains(error.getErrorCode());
  }

  public static boolean isMissingTable(SQLException error) {
    return error.getErrorCode() == NO_SUCH_TABLE || error.getErrorCode() == NO_SUCH_DATABASE;
  }

  /** The name in an error about a column that does not exist. */
  public static Optional<String> unknownColumn(SQLException error) {
    return UNKNOWN_COLUMN
        .matcher(String.valueOf(error.getMessage()))
        .results()
        .findFirst()
        .map(found -> found.group(1));
  }

  /** One line with the error and its root cause, fit for a log or a status. */
  public static String describe(Exception error) {
    Throwable root = error;
    while (root.getCause() != null) {
      root = root.getCause();
    }
    String message = String.valueOf(error.getMessage()).lines().findFirst().orElse("");
    String cause = String.valueOf(root.getMessage()).lines().findFirst().orElse("");
    return Secrets.redact(message.contains(cause) ? message : message + " (" + cause + ")");
  }
}
