package io.rowsync.source.sync;

import io.rowsync.documents.build.DocumentBuilder;
import io.rowsync.source.feed.DirtyKeys;
import io.rowsync.source.feed.DirtyKeys.Unnamed;
import io.rowsync.source.sweep.Lane;
import io.rowsync.source.sweep.Sweep;
import io.rowsync.source.sweep.Walk;
import io.rowsync.time.Time;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** The walks over one definition: a load at full speed, and after it the sweep. */
final class Walks {
  private final SyncSettings settings;
  private final DocumentMetrics metrics;
  private final Time time;

  /** At most one of these two is under way. */
  private @Nullable Loading load;

  private @Nullable Sweep sweep;

  private boolean sweepsAfterLoad;

  Walks(SyncSettings settings, DocumentMetrics metrics, Time time) {
    this.settings = settings;
    this.metrics = metrics;
    this.time = time;
  }

  boolean areLoading() {
    return sweep == null;
  }

  /** Drops what is under way, and gives the progress of a load that has yet to begin. */
  Progress startOver(Progress progress, String generation) {
    metrics.firstLoadDone = false;
    load = null;
    sweep = null;
    sweepsAfterLoad = false;
    return progress.withLoad(generation, false, null);
  }

  /** Has every document compared soon, unless a load starts over before that. */
  void sweepSoon() {
    sweepsAfterLoad = sweep == null;
    if (sweep != null) {
      sweep.hurryForChanges();
    }
  }

  /** Starts the walks that find the changes whose keys no feed could name. */
  Progress lookForUnnamed(DirtyKeys dirty, Progress progress) {
    if (dirty.take(Unnamed.EVERYTHING)) {
      Loading running = load;
      Progress restarted = startOver(progress, progress.generation());
      if (running != null && running.walksRows()) {
        // Starting over at each such change might never reach the last rows.
        running.outdate();
        load = running;
      }
      return restarted;
    }
    if (sweep != null && dirty.take(Unnamed.DELETES)) {
      sweep.hurryForDeletes();
    }
    if (sweep != null && dirty.take(Unnamed.CHANGES)) {
      sweep.hurryForChanges();
    }
    return progress;
  }

  /** Takes one page of the load, or hands over to the sweep. */
  Progress load(Walk.Subject subject, Progress progress, Feeds feeds) throws SQLException {
    Loading running = load;
    if (running == null) {
      running = new Loading(progress, subject.builder());
      load = running;
      metrics.fullWalks.addAndGet(running.walksRows() ? 1 : 0);
      metrics.ledgerLoaded = true;
    }
    if (!running.isDone(subject.ledger())) {
      Progress next = running.step(subject, progress);
      metrics.firstLoadRows = running.rowsRead();
      metrics.firstLoadDone = next.loaded();
      noteAsPoll(feeds);
      return next;
    }
    load = null;
    if (!running.isOutdated()) {
      if (running.walksEveryRow()) {
        metrics.sweptAt = time.millis();
      }
      long rows = subject.ledger().count(subject.owner());
      sweep =
          new Sweep(settings.sweep(), time, rows, running.walksEveryRow(), feeds.seeEverything());
      if (sweepsAfterLoad) {
        sweepSoon();
      }
    }
    return progress;
  }

  boolean isSweepDue(Lane lane, DocumentBuilder builder, Feeds feeds, long now) {
    boolean keysAreUseful =
        settings.deletes() && builder.keys() != DocumentBuilder.Keys.NOT_CHEAPER;
    return sweep != null
        && sweep.isDue(lane, keysAreUseful, now)
        && !sweep.canWait(lane, feeds.stillness()::lastsSince);
  }

  boolean isSweepUrgent(Lane lane) {
    return sweep != null && sweep.isUrgent(lane);
  }

  /** Takes one page of the lane's pass. */
  void sweep(Lane lane, Walk.Subject subject, Feeds feeds) throws SQLException {
    if (sweep != null && sweep.step(lane, subject) && lane != Lane.KEYS) {
      metrics.sweptAt = time.millis();
    }
    noteAsPoll(feeds);
  }

  /** Without a feed, walking is how changes are looked for. */
  private void noteAsPoll(Feeds feeds) {
    if (feeds.all().isEmpty()) {
      metrics.polledAt = time.millis();
    }
  }
}
