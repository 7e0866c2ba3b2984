package io.rowsync.connect;

/** A server could not be installed, started or asked. The message is meant for the user. */
public final class ServerException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public ServerException(String message) {
    super(message);
  }

  public ServerException(String message, Throwable cause) {
    super(message + ": " + cause, cause);
  }
}
