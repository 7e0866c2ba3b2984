package io.rowsync.database;

import java.sql.SQLException;

/** A query met a limit of the server that one for fewer rows may not. The message gives the fix. */
public final class ServerLimitException extends SQLException {
  private static final long serialVersionUID = 1L;

  public ServerLimitException(String message) {
    super(message);
  }
}
