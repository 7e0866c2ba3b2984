package io.rowsync.database;

import io.rowsync.plugin.Secrets;
import java.io.IOException;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLRecoverableException;
import java.sql.SQLTimeoutException;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.postgresql.util.PSQLException;

/** Sorts the database's errors into those that pass and those that need a person. */
public final class SqlErrors {
  /** The numbers are MySQL's, whose SQLStates say too little. */
  private static final Set<Integer> TRANSIENT =
      Set.of(
          1040, 1203, 1226, // too many connections, or an hourly quota
          1047, 1053, 3032, // starting, stopping, or in offline_mode
          1205, 1213, // lock wait, deadlock
          1317, 1927, 4031, // killed, or closed for being idle
          1412); // the table was rebuilt under the snapshot

  /** The SQLStates of the same, and of a standby's conflict with its primary. */
  private static final Pattern TRANSIENT_STATE =
      Pattern.compile("08...|53[0-3]00|57P0[1235]|40001|40P01|55P03|25P03");

  private static final Set<Integer> TOO_SLOW = Set.of(1969, 3024);
  private static final String CANCELLED = "57014";
  private static final Set<Integer> LOGIN_REFUSED = Set.of(1045, 1698);
  private static final int PRIVILEGE_MISSING = 1227;
  private static final Set<Integer> MISSING = Set.of(1146, 1049);
  private static final Set<String> MISSING_STATES = Set.of("42P01", "3F000", "3D000", "42S02");
  private static final Pattern UNKNOWN_COLUMN =
      Pattern.compile(
          "(?:Unknown column '|column \"?)(?:[^'\" ]*\\.)?([^'\".]*)(?:' in|\"? does not exist)");

  private SqlErrors() {}

  /** Whether the error is an outage, to be waited out however long it takes. */
  public static boolean isTransient(Exception error) {
    return error instanceof SQLException sql
        && (sql instanceof SQLTimeoutException
            || isTooSlow(sql)
            || TRANSIENT.contains(sql.getErrorCode())
            || sql instanceof SQLRecoverableException
            || isConnectionLost(sql)
            || TRANSIENT_STATE.matcher(state(sql)).matches())
        && !isLoginRefused(sql)
        && !isTooLarge(sql);
  }

  static boolean isDisconnect(SQLException error) {
    return (state(error).startsWith("08") && !isTooLarge(error)) || isConnectionLost(error);
  }

  /** Whether the server itself ended a statement at the timeout. A wait for a lock ends sooner. */
  public static boolean isTooSlow(Exception error) {
    return error instanceof SQLException sql
        && (TOO_SLOW.contains(sql.getErrorCode()) || state(sql).equals(CANCELLED));
  }

  /** Whether PostgreSQL's driver gave up on rows that overflowed its buffer. */
  public static boolean isTooLarge(SQLException error) {
    return state(error).startsWith("08")
        && String.valueOf(error.getMessage()).contains("maxResultBuffer");
  }

  /** Whether PostgreSQL refused a query because a policy would hide rows from it. */
  public static boolean isRowSecurity(SQLException error) {
    return error instanceof PSQLException postgres
        && postgres.getServerErrorMessage() != null
        && "check_enable_rls".equals(postgres.getServerErrorMessage().getRoutine());
  }

  public static boolean isLoginRefused(SQLException error) {
    // PostgreSQL's driver rejects the connection itself when it has no password to give.
    return LOGIN_REFUSED.contains(error.getErrorCode())
        || state(error).startsWith("28")
        || (error instanceof PSQLException && state(error).equals("08004"));
  }

  /** Whether MySQL or MariaDB wants a global privilege for the statement. */
  public static boolean isPrivilegeMissing(SQLException error) {
    return error.getErrorCode() == PRIVILEGE_MISSING;
  }

  public static boolean isMissingTable(SQLException error) {
    return MISSING.contains(error.getErrorCode()) || MISSING_STATES.contains(state(error));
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

  /** For drivers with SQLStates of their own. */
  private static boolean isConnectionLost(SQLException error) {
    return error instanceof SQLNonTransientConnectionException
        && error.getCause() instanceof IOException;
  }

  private static String state(SQLException error) {
    return String.valueOf(error.getSQLState());
  }
}
