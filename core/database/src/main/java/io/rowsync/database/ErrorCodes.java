package io.rowsync.database;

import java.sql.SQLException;
import java.util.Optional;
import java.util.regex.Pattern;

/** The part of a dialect that knows what its server's and its driver's errors mean. */
public interface ErrorCodes {
  /** Each is explained where {@link SqlErrors} asks for it. */
  enum Kind {
    TRANSIENT,
    DISCONNECT,
    TOO_SLOW,
    TOO_LARGE,
    LOGIN_REFUSED,
    PRIVILEGE_MISSING,
    ROW_SECURITY,
    MISSING_TABLE
  }

  boolean is(Kind kind, SQLException error);

  /** Finds, as its first group, the name in a message about a column that does not exist. */
  default Optional<Pattern> unknownColumn() {
    return Optional.empty();
  }

  /** Whether the error's SQLState matches a regular expression. */
  static boolean hasState(SQLException error, String states) {
    return String.valueOf(error.getSQLState()).matches(states);
  }
}
