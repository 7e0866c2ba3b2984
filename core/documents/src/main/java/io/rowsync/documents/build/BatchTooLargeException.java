package io.rowsync.documents.build;

/** The batch must be read again in smaller parts. The message says why, for when there are none. */
public final class BatchTooLargeException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  BatchTooLargeException(String message) {
    super(message, null, false, false);
  }

  static BatchTooLargeException forMemory() {
    return new BatchTooLargeException(
        "It takes more than " + (MemoryBudget.LARGEST_DOCUMENT_BYTES >> 20) + " MB.");
  }
}
