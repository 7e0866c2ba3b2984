package io.rowsync.sink;

/** A failure that is worth another attempt. */
final class PassingFault extends RuntimeException {
  static final int NO_ANSWER = -1;

  private static final long serialVersionUID = 1;

  private final int status;

  PassingFault(int status, String message) {
    super(message);
    this.status = status;
  }

  int status() {
    return status;
  }
}
