package io.rowsync.engine.sync;

import static java.util.Objects.requireNonNull;

import io.rowsync.documents.build.DocumentBuilder;
import io.rowsync.engine.scheduler.Retry;
import io.rowsync.engine.scheduler.Step;
import io.rowsync.engine.scheduler.TimeShare;
import io.rowsync.engine.sweep.Sweep;
import io.rowsync.engine.sweep.SweepKind;

/** Takes one kind of pass over a definition again and again, within its share of time. */
final class SweepJob extends PlannedJob {
  /** A pass that a feed asked for gets this many times the share. */
  private static final int URGENT_SPEED = 5;

  private final Sweep.Pass pass;
  private SweepKind kind = SweepKind.SMALL;
  private boolean isUrgent;

  SweepJob(DefinitionSync sync, Sweep.Pass pass, Mutex mutex, Retry retry) {
    super(sync, Priority.BACKGROUND, mutex, retry);
    this.pass = pass;
  }

  @Override
  protected boolean isBlocked() {
    return super.isBlocked() || sync.backlog.keys().hasKeysFromWalks();
  }

  @Override
  protected long dueAt() {
    Planned planned = sync.planned().orElseThrow();
    boolean isUseful =
        pass == Sweep.Pass.DOCUMENTS
            || (sync.task.settings().deletes()
                && planned.plan().builder().keys() != DocumentBuilder.Keys.NOT_CHEAPER);
    return isUseful && sync.phase() == DefinitionSync.Phase.FOLLOWING
        ? sync.sweep.dueAt(pass, planned.following().idle())
        : NEVER;
  }

  @Override
  Step step(Planned planned, long now) {
    kind = sync.sweep.kind(pass);
    isUrgent = sync.sweep.isUrgent(pass);

    return sync.sweep.step(pass, planned.sender(), this::completed).then(sync::walked);
  }

  @Override
  void charge(long costNanos, long now) {
    sync.sweep.spend(pass, costNanos);
    TimeShare share = requireNonNull(sync.task.sweepShares().get(kind));
    pace.charge(
        share, isUrgent ? costNanos / URGENT_SPEED : costNanos, !sync.sweep.isUnderWay(pass), now);
  }

  private void completed() {
    if (pass == Sweep.Pass.DOCUMENTS) {
      sync.metrics.sweptAt = sync.task.time().millis();
    }
  }
}
