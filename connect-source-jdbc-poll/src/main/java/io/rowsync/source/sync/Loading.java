package io.rowsync.source.sync;

import static java.util.Objects.requireNonNull;

import io.rowsync.documents.build.DocumentBuilder;
import io.rowsync.source.ledger.Ledger;
import io.rowsync.source.sweep.Walk;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** What is walked at full speed before sweeps begin: the ids in doubt, then the first load. */
final class Loading {
  private final @Nullable Walk doubts;
  private final @Nullable Walk rows;
  private boolean outdated;

  Loading(Progress progress, DocumentBuilder builder) {
    String through = progress.loadedThrough();
    String resumeAfter = through != null && builder.isKey(through) ? through : null;
    rows = progress.loaded() ? null : Walk.firstLoad(resumeAfter);
    // A first load from the start meets every id in doubt by itself.
    doubts = progress.loaded() || resumeAfter != null ? Walk.doubts() : null;
  }

  boolean walksRows() {
    return rows != null;
  }

  boolean walksEveryRow() {
    return rows != null && doubts == null;
  }

  long rowsRead() {
    return rows == null ? 0 : rows.rows();
  }

  /** Rows already passed may have changed unseen, so another load must follow this one. */
  void outdate() {
    outdated = true;
  }

  boolean isOutdated() {
    return outdated;
  }

  boolean isDone(Ledger ledger) {
    return !hasDoubtsLeft(ledger) && (rows == null || rows.isDone());
  }

  /** Takes one page, and gives the progress to store once its records are written. */
  Progress step(Walk.Subject subject, Progress before) throws SQLException {
    if (hasDoubtsLeft(subject.ledger())) {
      requireNonNull(doubts).step(subject);
      return before;
    }
    requireNonNull(rows).step(subject);
    return outdated
        ? before
        : before.withLoad(before.generation(), rows.hasReadEveryRow(), rows.lastKey());
  }

  private boolean hasDoubtsLeft(Ledger ledger) {
    return doubts != null && !doubts.isDone() && ledger.hasDoubts();
  }
}
