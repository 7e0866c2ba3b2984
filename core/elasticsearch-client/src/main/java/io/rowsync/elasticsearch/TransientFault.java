package io.rowsync.elasticsearch;

import org.jspecify.annotations.Nullable;

/** A failure that is worth another attempt. */
public final class TransientFault extends RuntimeException {
  public static final int NO_ANSWER = -1;

  /** The reply was dropped for its size. Only a request for less can succeed. */
  public static final int REPLY_TOO_LARGE = -2;

  private static final long serialVersionUID = 1;

  private final int status;
  private final @Nullable TlsRefusal refusal;

  public TransientFault(int status, String message) {
    this(status, message, null);
  }

  private TransientFault(int status, String message, @Nullable TlsRefusal refusal) {
    super(refusal == null ? message : message + " " + refusal.advice);
    this.status = status;
    this.refusal = refusal;
  }

  static TransientFault noAnswer(String message, @Nullable TlsRefusal refusal) {
    return new TransientFault(NO_ANSWER, message, refusal);
  }

  @Nullable TlsRefusal refusal() {
    return refusal;
  }

  public int status() {
    return status;
  }
}
