package io.rowsync.engine.sweep;

import io.rowsync.documents.build.DocumentBuilder;
import io.rowsync.engine.offsets.Progress;
import io.rowsync.engine.scheduler.Step;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What is walked at full speed before sweeps begin: the unconfirmed ids, then the first load. */
public final class Load {
  private final @Nullable Walk unconfirmed;
  private final @Nullable Walk rows;
  private boolean isOutdated;

  public Load(Progress progress, DocumentBuilder builder) {
    String through = progress.loadedThrough();
    String resumeAfter = through != null && builder.isKey(through) ? through : null;
    rows = progress.loaded() ? null : Walk.firstLoad(resumeAfter);
    // A first load from the start meets every unconfirmed id by itself.
    unconfirmed = progress.loaded() || resumeAfter != null ? Walk.unconfirmed() : null;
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
  public Optional<Step> step(Walk.Subject subject) {
    Walk walk =
        unconfirmed != null && !unconfirmed.isDone() && subject.ledger().hasUnconfirmed()
            ? unconfirmed
            : rows;
    return walk == null || walk.isDone() ? Optional.empty() : Optional.of(walk.step(subject));
  }

  /** The progress to store once all that it has found has been sent. */
  public Progress progress(Progress before) {
    return rows == null || isOutdated
        ? before
        : before.withLoad(before.generation(), rows.hasReadEveryRow(), rows.lastKey());
  }
}
