package io.rowsync.database;

import io.rowsync.database.ErrorCodes.Kind;
import io.rowsync.plugin.Secrets;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** Sorts the database's errors into those that pass and those that need a person. */
public final class SqlErrors {
  private static final List<ErrorCodes> DIALECTS =
      Dialect.PROVIDERS.stream().map(Dialect.Provider::errorCodes).toList();

  private SqlErrors() {}

  /** Whether the error is an outage, to be waited out however long it takes. */
  public static boolean isTransient(Exception error) {
    return error instanceof SQLException sql
        && (is(Kind.TRANSIENT, sql) || isDisconnect(sql) || isTooSlow(sql))
        && !isLoginRefused(sql);
  }

  static boolean isDisconnect(SQLException error) {
    return is(Kind.DISCONNECT, error) && !isTooLarge(error);
  }

  /** Whether the server itself ended a statement at the timeout. A wait for a lock ends sooner. */
  public static boolean isTooSlow(Exception error) {
    return error instanceof SQLException sql && is(Kind.TOO_SLOW, sql);
  }

  /** Whether the driver gave up on rows that overflowed its buffer. */
  public static boolean isTooLarge(SQLException error) {
    return is(Kind.TOO_LARGE, error);
  }

  /** Whether the server refused a query because a policy would hide rows from it. */
  public static boolean isRowSecurity(SQLException error) {
    return is(Kind.ROW_SECURITY, error);
  }

  public static boolean isLoginRefused(SQLException error) {
    return is(Kind.LOGIN_REFUSED, error);
  }

  /** Whether the server wants a global privilege for the statement. */
  public static boolean isPrivilegeMissing(SQLException error) {
    return is(Kind.PRIVILEGE_MISSING, error);
  }

  public static boolean isMissingTable(SQLException error) {
    return is(Kind.MISSING_TABLE, error);
  }

  /** The name in an error about a column that does not exist. */
  public static Optional<String> unknownColumn(SQLException error) {
    return DIALECTS.stream()
        .flatMap(codes -> codes.unknownColumn().stream())
        .flatMap(pattern -> pattern.matcher(String.valueOf(error.getMessage())).results())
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

  /** An error does not say which database it came from, so every dialect is asked. */
  private static boolean is(Kind kind, SQLException error) {
    return DIALECTS.stream().anyMatch(codes -> codes.is(kind, error));
  }
}
