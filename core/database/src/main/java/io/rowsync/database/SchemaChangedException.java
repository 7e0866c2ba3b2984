package io.rowsync.database;

import org.apache.kafka.connect.errors.ConnectException;

/** A result no longer has the shape that was planned for. Planning again resolves it. */
public final class SchemaChangedException extends ConnectException {
  private static final long serialVersionUID = 1L;

  public SchemaChangedException(String message) {
    super(message);
  }
}
