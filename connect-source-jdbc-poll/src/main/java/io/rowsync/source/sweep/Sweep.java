package io.rowsync.source.sweep;

import io.rowsync.source.time.Time;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** The repeated passes over one document definition, and when each is due. */
public final class Sweep {
  /** One kind of pass. */
  private static final class Round {
    @Nullable Walk walk;
    long startedAt;
    long dueAt;
  }

  private final SweepSettings settings;
  private final Time time;
  private final Round keys = new Round();
  private final Round documents = new Round();
  private long rows;

  /**
   * Starts the rounds.
   *
   * @param justWalked whether a first load has just compared everything
   */
  public Sweep(SweepSettings settings, Time time, long rows, boolean justWalked) {
    this.settings = settings;
    this.time = time;
    this.rows = rows;
    long now = time.millis();
    boolean waits = justWalked || settings.schedule() != null;
    keys.dueAt = waits ? next(Lane.KEYS, now) : now;
    documents.dueAt = waits ? next(Lane.forDocuments(rows), now) : now;
  }

  public boolean isDue(Lane lane, boolean keysAreUseful, long now) {
    Lane documentLane = Lane.forDocuments(rows);
    return lane == Lane.KEYS
        ? keysAreUseful && documentLane != Lane.SMALL && now >= keys.dueAt
        : lane == documentLane && now >= documents.dueAt;
  }

  /** Takes one page of the lane's pass, and tells whether that ended it. */
  public boolean step(Lane lane, Walk.Subject subject) throws SQLException {
    Round round = lane == Lane.KEYS ? keys : documents;
    Walk walk = round.walk;
    if (walk == null) {
      walk = lane == Lane.KEYS ? Walk.keys() : Walk.documents();
      round.walk = walk;
      round.startedAt = time.millis();
    }
    walk.step(subject);
    if (round == documents) {
      rows = walk.isDone() ? walk.rows() : Math.max(rows, walk.rows());
    }
    if (walk.isDone()) {
      round.walk = null;
      round.dueAt = next(lane, round.startedAt);
    }
    return walk.isDone();
  }

  private long next(Lane lane, long startedAt) {
    return settings.schedule() != null
        ? time.millis() + settings.schedule().millisUntilNext(time.now())
        : startedAt + Math.max(settings.intervalMillis(), lane.periodMillis(rows));
  }
}
