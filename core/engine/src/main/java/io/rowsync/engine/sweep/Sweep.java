package io.rowsync.engine.sweep;

import io.rowsync.engine.feed.IdleHint;
import io.rowsync.engine.scheduler.Job;
import io.rowsync.engine.scheduler.Step;
import io.rowsync.time.Time;
import org.jspecify.annotations.Nullable;

/** The repeated passes over one definition, and when each is due. */
public final class Sweep {
  /** What a pass reads. */
  public enum Pass {
    KEYS,
    DOCUMENTS
  }

  private static final int SAFETY_NET_SLOWDOWN = 10;

  /** A quicker pass is not worth resuming, nor the heartbeat that would store its position. */
  private static final long LONG_PASS_MILLIS = 1000;

  private static final class Round {
    @Nullable Walk walk;
    long startedAt = Job.NOW;
    long dueAt;
    boolean isHurried;
    boolean isUrgent;
  }

  private final SweepSettings settings;
  private final Time time;
  private final Round keys = new Round();
  private final Round documents = new Round();
  private int slowdown = 1;
  private long rows;

  public Sweep(SweepSettings settings, Time time) {
    this.settings = settings;
    this.time = time;
  }

  /**
   * Starts the rounds, after a load.
   *
   * @param justWalked whether that load has compared everything
   * @param safetyNet whether feeds report every change, so that passes can be rare
   * @param resumeAfter where an earlier task's pass over the documents had got to
   */
  public void start(
      long size, boolean justWalked, boolean safetyNet, @Nullable String resumeAfter) {
    slowdown = safetyNet ? SAFETY_NET_SLOWDOWN : 1;
    rows = size;
    long now = time.millis();
    for (Pass pass : Pass.values()) {
      Round round = round(pass);
      round.walk = null;
      round.startedAt = Job.NOW;
      round.dueAt = justWalked || settings.schedule() != null ? next(pass, now) : now;
    }
    if (resumeAfter != null) {
      documents.walk = Walk.documents(resumeAfter);
    }
  }

  /** Makes a pass that would find deleted rows start now, or right after the present one. */
  public void hurryForDeletes() {
    (kind(Pass.DOCUMENTS) == SweepKind.SMALL ? documents : keys).isHurried = true;
  }

  public void hurryForChanges() {
    documents.isHurried = true;
  }

  /** For when a load is about to compare everything. */
  public void cancelHurry() {
    keys.isHurried = false;
    documents.isHurried = false;
  }

  public SweepKind kind(Pass pass) {
    return pass == Pass.KEYS ? SweepKind.KEYS : SweepKind.forDocuments(rows);
  }

  public long dueAt(Pass pass, IdleHint idle) {
    Round round = round(pass);
    boolean isSmall = kind(Pass.DOCUMENTS) == SweepKind.SMALL;
    if (settings.timePercent() == 0 || (pass == Pass.KEYS && isSmall && !isUrgent(pass))) {
      return Job.NEVER;
    }
    if (round.walk != null || round.isHurried) {
      return Job.NOW;
    }
    return isSmall && settings.schedule() == null
        ? Math.max(round.dueAt, idle.lastsUntil(round.startedAt))
        : round.dueAt;
  }

  /** Whether a feed is waiting for the present or the next pass. */
  public boolean isUrgent(Pass pass) {
    Round round = round(pass);
    return round.isHurried || (round.isUrgent && round.walk != null);
  }

  public boolean isUnderWay(Pass pass) {
    return round(pass).walk != null;
  }

  /** Where a later task should go on with the pass over the documents. */
  public @Nullable String position() {
    Walk walk = documents.walk;
    return walk == null || time.millis() - LONG_PASS_MILLIS < documents.startedAt
        ? null
        : walk.lastKey();
  }

  /** Takes one page of a pass, and runs {@code onComplete} if that ends one over every row. */
  public Step step(Pass pass, Walk.Subject subject, Runnable onComplete) {
    Round round = round(pass);
    if (round.walk == null) {
      round.walk = pass == Pass.KEYS ? Walk.keys() : Walk.documents(null);
      round.isUrgent = round.isHurried;
      round.isHurried = false;
      round.startedAt = time.millis();
    }
    Walk walk = round.walk;
    return walk.step(subject)
        .then(
            () -> {
              if (walk.isDone() || kind(pass) == SweepKind.SMALL) {
                rows = subject.ledger().count(subject.owner());
              }
              if (walk.isDone() && walk.equals(round.walk)) {
                round.walk = null;
                if (walk.seesEveryRow()) {
                  round.dueAt = next(pass, round.startedAt);
                  onComplete.run();
                }
              }
            });
  }

  private Round round(Pass pass) {
    return pass == Pass.KEYS ? keys : documents;
  }

  private long next(Pass pass, long startedAt) {
    return settings.schedule() != null
        ? time.millis() + settings.schedule().millisUntilNext(time.now())
        : startedAt + slowdown * Math.max(settings.intervalMillis(), kind(pass).periodMillis(rows));
  }
}
