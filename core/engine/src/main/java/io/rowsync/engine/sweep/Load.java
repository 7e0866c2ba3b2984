package io.rowsync.engine.sweep;

import io.rowsync.engine.offsets.Progress;
import io.rowsync.engine.scheduler.Step;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What is compared at full speed before sweeps begin: the unconfirmed ids, then all rows. */
public final class Load {
  private final Walk unconfirmed = Walk.unconfirmed();
  private final boolean wantsUnconfirmed;
  private final long mostRows;
  private @Nullable Traversal rows;

  /** Hashes may be older than the offset, so those that an earlier walk has filled are compared. */
  private boolean owesComparison;

  private boolean isOutdated;

  /** A step covers about {@code mostRows} at most, or one batch. */
  public Load(Progress progress, Subject subject, long mostRows) {
    this.mostRows = mostRows;
    String through = progress.loadedThrough();
    if (!progress.loaded()) {
      start(subject, through != null && subject.builder().isKey(through) ? through : null);
    }
    // A pass from the start meets every unconfirmed id by itself.
    wantsUnconfirmed = !walksEveryRow();
  }

  public boolean walksRows() {
    return rows != null;
  }

  public boolean walksEveryRow() {
    return rows != null && rows.seesEveryRow();
  }

  public long rowsRead() {
    return rows == null ? 0 : rows.rows();
  }

  /** Rows already passed may have changed unseen, so another load must follow this one. */
  public void outdate() {
    isOutdated = true;
  }

  public boolean isOutdated() {
    return isOutdated;
  }

  /** The next page; empty at the end. */
  public Optional<Step> step(Subject subject) {
    if (wantsUnconfirmed && !unconfirmed.isDone() && subject.ledger().hasUnconfirmed()) {
      return Optional.of(unconfirmed.step(subject));
    }
    if (rows != null && rows.isDone() && needsAnotherPass()) {
      start(subject, null);
    }
    return rows == null || rows.isDone() ? Optional.empty() : Optional.of(rows.step(subject));
  }

  /** The progress to store once all that it has found has been sent. */
  public Progress progress(Progress before) {
    if (rows == null || isOutdated) {
      return before;
    }
    boolean hasEnded = rows instanceof Walk walk ? walk.hasReadEveryRow() : rows.isDone();
    return before.withLoad(before.generation(), hasEnded && !needsAnotherPass(), rows.lastKey());
  }

  private void start(Subject subject, @Nullable String after) {
    owesComparison = subject.hashes().ranges() != null && !subject.hashes().isComplete();
    rows = Traversal.ofDocuments(subject, after, false, mostRows);
  }

  private boolean needsAnotherPass() {
    return owesComparison || (rows instanceof Comparison comparison && comparison.isCutShort());
  }
}
