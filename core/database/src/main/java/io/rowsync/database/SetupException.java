package io.rowsync.database;

import org.apache.kafka.connect.errors.ConnectException;

/** The config does not fit the database. The message gives the cause and the fix. */
public class SetupException extends ConnectException {
  private static final long serialVersionUID = 1L;

  private final String configKey;

  public SetupException(String configKey, String message) {
    super(message);
    this.configKey = configKey;
  }

  /** The key to change. */
  public String configKey() {
    return configKey;
  }
}
