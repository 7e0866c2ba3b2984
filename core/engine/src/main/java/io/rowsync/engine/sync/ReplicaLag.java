package io.rowsync.engine.sync;

import io.rowsync.database.Replication;
import org.jspecify.annotations.Nullable;

/**
 * How far the database is behind its primary, worked out from one look after another. Times are
 * monotonic milliseconds.
 *
 * @param millis the lag as of the last look
 * @param stopped why the database does not follow, if it does not
 * @param caughtUpAt the last look that found no lag, if there was one
 */
record ReplicaLag(
    boolean isKnown,
    long millis,
    @Nullable String stopped,
    long lookedAt,
    @Nullable Long caughtUpAt) {
  static final ReplicaLag UNKNOWN = new ReplicaLag(false, 0, null, 0, null);

  ReplicaLag after(Replication answer, long now) {
    if (answer instanceof Replication.Running running) {
      long told = running.lag().toMillis();
      if (told == 0) {
        return new ReplicaLag(true, 0, null, now, now);
      }
      // A server dates its lag from the last commit that it applied, so a commit after a quiet hour
      // looks an hour late. A lag counts from the second look on, and not from before it began.
      long most = isSettled() ? 0 : caughtUpAt == null ? told : now - caughtUpAt;
      return new ReplicaLag(true, Math.min(told, most), null, now, caughtUpAt);
    }
    if (answer instanceof Replication.Stopped halted) {
      return new ReplicaLag(
          true,
          isKnown ? millis + now - lookedAt : 0,
          "The database is a replica that has stopped replicating. " + halted.cause(),
          now,
          caughtUpAt);
    }
    return UNKNOWN;
  }

  /** Whether the last look found nothing to wait for. */
  boolean isSettled() {
    return !isKnown || (stopped == null && caughtUpAt != null && caughtUpAt == lookedAt);
  }

  /** A stopped replica falls further behind between two looks. */
  long millisAt(long now) {
    return stopped == null ? millis : millis + now - lookedAt;
  }
}
