package io.rowsync.source.build;

/** Counts the bytes that one batch reads and writes, and stops it before it takes too many. */
public final class MemoryBudget {
  /** The batch must be read again in smaller parts. */
  public static final class Exceeded extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Exceeded() {
      super(null, null, false, false);
    }
  }

  /** What one document may take as rows and as JSON together. */
  public static final long LARGEST_DOCUMENT_BYTES = 128L << 20;

  private final long limit;
  private long spent;

  public MemoryBudget(long limit) {
    this.limit = limit;
  }

  void spend(long bytes) {
    spent += bytes;
    if (spent > limit) {
      throw new Exceeded();
    }
  }

  long spent() {
    return spent;
  }
}
