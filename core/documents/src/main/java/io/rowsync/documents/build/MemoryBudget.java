package io.rowsync.documents.build;

/** Counts the bytes that one batch reads and writes, and stops it before it takes too many. */
public final class MemoryBudget {
  /** What one document may take as rows and as JSON together. */
  public static final long LARGEST_DOCUMENT_BYTES = 128L << 20;

  static final long BATCH_BYTES = 16 << 20;

  private final long limit;
  private long spent;
  private boolean nearServerLimit;

  public MemoryBudget(long limit) {
    this.limit = limit;
  }

  /** Two documents are the smallest batch, so that a shared id can be found. */
  static MemoryBudget forDocuments(int count) {
    return new MemoryBudget(count <= 2 ? LARGEST_DOCUMENT_BYTES : BATCH_BYTES);
  }

  void spend(long bytes) {
    spent += bytes;
    if (isExceeded()) {
      throw BatchTooLargeException.forMemory();
    }
  }

  boolean isExceeded() {
    return spent > limit;
  }

  void noteNearServerLimit() {
    nearServerLimit = true;
  }

  boolean hasRoomForTwice() {
    return !nearServerLimit && spent < BATCH_BYTES / 3;
  }
}
