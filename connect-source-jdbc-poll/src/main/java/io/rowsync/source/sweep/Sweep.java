package io.rowsync.source.sweep;

import io.rowsync.time.Time;
import java.sql.SQLException;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** The repeated passes over one document definition, and when each is due. */
public final class Sweep {
  private static final int SAFETY_NET_SLOWDOWN = 10;

  /** One kind of pass. */
  private static final class Round {
    @Nullable Walk walk;
    long startedAt = Long.MIN_VALUE;
    long dueAt;
    boolean hurried;
    boolean urgent;
  }

  private final SweepSettings settings;
  private final Time time;
  private final Round keys = new Round();
  private final Round documents = new Round();
  private final int slowdown;
  private long rows;

  /**
   * Starts the rounds.
   *
   * @param justWalked whether a first load has just compared everything
   * @param safetyNet whether feeds report every change, so that passes can be rare
   */
  public Sweep(
      SweepSettings settings, Time time, long rows, boolean justWalked, boolean safetyNet) {
    this.slowdown = safetyNet ? SAFETY_NET_SLOWDOWN : 1;
    this.settings = settings;
    this.time = time;
    this.rows = rows;
    long now = time.millis();
    boolean waits = justWalked || settings.schedule() != null;
    keys.dueAt = waits ? next(Lane.KEYS, now) : now;
    documents.dueAt = waits ? next(Lane.forDocuments(rows), now) : now;
  }

  /** Makes a pass that would find deleted rows start now, or right after the present one. */
  public void hurryForDeletes() {
    hurry(Lane.forDocuments(rows) == Lane.SMALL ? documents : keys);
  }

  public void hurryForChanges() {
    hurry(documents);
  }

  public boolean isDue(Lane lane, boolean keysAreUseful, long now) {
    Lane documentLane = Lane.forDocuments(rows);
    return lane == Lane.KEYS
        ? keysAreUseful && documentLane != Lane.SMALL && now >= keys.dueAt
        : lane == documentLane && now >= documents.dueAt;
  }

  /** Whether a pass that is due can be put off, as its tables are still since the last began. */
  public boolean canWait(Lane lane, LongPredicate stillSince) {
    return lane == Lane.SMALL
        && settings.schedule() == null
        && documents.walk == null
        && !documents.hurried
        && stillSince.test(documents.startedAt);
  }

  /** Whether a feed is waiting for the lane's present or next pass. */
  public boolean isUrgent(Lane lane) {
    Round round = lane == Lane.KEYS ? keys : documents;
    return round.hurried || (round.urgent && round.walk != null);
  }

  /** Takes one page of the lane's pass, and tells whether that ended it. */
  public boolean step(Lane lane, Walk.Subject subject) throws SQLException {
    Round round = lane == Lane.KEYS ? keys : documents;
    Walk walk = round.walk;
    if (walk == null) {
      walk = lane == Lane.KEYS ? Walk.keys() : Walk.documents();
      round.walk = walk;
      round.urgent = round.hurried;
      round.hurried = false;
      round.startedAt = time.millis();
    }
    walk.step(subject);
    if (round == documents) {
      rows = walk.isDone() ? walk.rows() : Math.max(rows, walk.rows());
    }
    if (walk.isDone()) {
      round.walk = null;
      round.dueAt = round.hurried ? round.dueAt : next(lane, round.startedAt);
    }
    return walk.isDone();
  }

  private void hurry(Round round) {
    round.hurried = true;
    round.dueAt = Math.min(round.dueAt, time.millis());
  }

  private long next(Lane lane, long startedAt) {
    return settings.schedule() != null
        ? time.millis() + settings.schedule().millisUntilNext(time.now())
        : startedAt + slowdown * Math.max(settings.intervalMillis(), lane.periodMillis(rows));
  }
}
