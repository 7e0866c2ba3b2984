package io.rowsync.database;

/** The rows have no key. A bulk load may drop one for hours, so a task waits for it. */
public final class MissingKeyException extends SetupException {
  private static final long serialVersionUID = 1L;

  public MissingKeyException(String configKey, String message) {
    super(configKey, message);
  }
}
