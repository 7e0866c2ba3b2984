package io.rowsync.migrate;

/** The paths lead to nothing that could be imported. The message is meant for the user. */
public final class ImportException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  ImportException(String message) {
    super(message);
  }

  ImportException(String message, Throwable cause) {
    super(message, cause);
  }
}
