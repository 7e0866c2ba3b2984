package io.rowsync.database.standard;

import static io.rowsync.database.ErrorCodes.hasState;

import io.rowsync.database.ErrorCodes;
import java.io.IOException;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLRecoverableException;
import java.sql.SQLTimeoutException;

/** JDBC's classes of error and the common SQLStates, which the other dialects use too. */
final class StandardErrorCodes implements ErrorCodes {
  @Override
  public boolean is(Kind kind, SQLException error) {
    return switch (kind) {
      case TRANSIENT ->
          error instanceof SQLTimeoutException
              || error instanceof SQLRecoverableException
              || hasState(error, "40001");
      // Some drivers have SQLStates of their own.
      case DISCONNECT ->
          hasState(error, "08...")
              || (error instanceof SQLNonTransientConnectionException
                  && error.getCause() instanceof IOException);
      case TOO_SLOW -> hasState(error, "57014");
      case LOGIN_REFUSED -> hasState(error, "28...");
      case MISSING_TABLE -> hasState(error, "3[DF]000|42S02");
      default -> false;
    };
  }
}
