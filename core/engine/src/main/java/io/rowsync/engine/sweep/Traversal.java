package io.rowsync.engine.sweep;

import io.rowsync.engine.ledger.RowHashes;
import io.rowsync.engine.scheduler.Step;
import org.jspecify.annotations.Nullable;

/** One pass over a definition in key order, a bounded step at a time. */
interface Traversal {
  /**
   * The cheapest pass over the documents that can go on after a key, or with none from the start.
   */
  static Traversal ofDocuments(
      Subject subject, @Nullable String after, boolean mending, long mostRows) {
    RowHashes hashes = subject.hashes();
    if (hashes.isComplete()) {
      return Comparison.ofDocuments(hashes, after, mending, mostRows);
    }
    return hashes.ranges() != null ? Walk.toFill(hashes, mending) : Walk.documents(after, mending);
  }

  Step step(Subject subject);

  boolean isDone();

  /** Where a later task can go on; null before the first row and after the last. */
  @Nullable String lastKey();

  long rows();

  /** Whether it began at the first row and was not cut short. */
  boolean seesEveryRow();
}
