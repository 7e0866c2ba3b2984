package io.rowsync.engine.sync;

import io.rowsync.engine.feed.Changes;
import io.rowsync.engine.scheduler.Retry;
import io.rowsync.engine.scheduler.Step;

/** Builds and sends the dirty keys of one priority, and reads its scans for more. */
final class BuildJob extends PlannedJob {
  private final Priority priority;
  private final boolean scans;
  private boolean isScanning;

  /**
   * One of the jobs of a priority, which share their retry state.
   *
   * @param scans false for a second job, which only helps to build while all goes well
   */
  BuildJob(DefinitionSync sync, Priority priority, boolean scans, Mutex mutex, Retry retry) {
    super(sync, priority, mutex, retry);
    this.priority = priority;
    this.scans = scans;
  }

  @Override
  protected boolean isBlocked() {
    return super.isBlocked()
        || (!scans && (retry.cause() != null || !sync.backlog.keys().hasDue(priority)));
  }

  @Override
  protected long dueAt() {

    return sync.backlog.dueAt(priority, sync.output.ledger().isLoaded());
  }

  @Override
  Step step(Planned planned, long now) {
    isScanning = !sync.backlog.keys().hasDue(priority);
    return isScanning ? sync.backlog.scan(priority) : planned.sender().sendDirty(priority);
  }

  /** A scan was made under some earlier plan, and may never work again. */
  @Override
  void failedForGood() {
    if (isScanning) {
      sync.add(Changes.Unnamed.EVERYTHING);
      sync.backlog.dropScans(priority);
    }
  }
}
