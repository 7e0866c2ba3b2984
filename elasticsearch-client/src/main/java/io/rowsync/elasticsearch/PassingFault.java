package io.rowsync.elasticsearch;

/** A failure that is worth another attempt. */
public final class PassingFault extends RuntimeException {
  public static final int NO_ANSWER = -1;

  /** The reply was dropped for its size. Only a request for less can succeed. */
  public static final int REPLY_TOO_LARGE = -2;

  private static final long serialVersionUID = 1;

  private final int status;

  public PassingFault(int status, String message) {
    super(message);
    this.status = status;
  }

  public int status() {
    return status;
  }
}
