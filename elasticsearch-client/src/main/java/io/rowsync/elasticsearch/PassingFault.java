package io.rowsync.elasticsearch;

/** A failure that is worth another attempt. */
public final class PassingFault extends RuntimeException {
  public static final int NO_ANSWER = -1;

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
