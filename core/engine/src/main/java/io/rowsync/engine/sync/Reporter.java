package io.rowsync.engine.sync;

import io.rowsync.engine.offsets.Progress;
import io.rowsync.engine.offsets.Report;
import io.rowsync.engine.offsets.Report.Phase;
import io.rowsync.time.Time;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** Makes one definition's {@link Report}. Two are equal unless something has happened between. */
final class Reporter {
  static final long INTERVAL_MILLIS = 1000;

  private final String document;
  private final Output output;
  private final DocumentMetrics metrics;
  private final Time time;
  private final boolean resumesLoad;
  private @Nullable Instant behindSince;

  Reporter(String document, Output output, DocumentMetrics metrics, Progress stored, Time time) {
    this.document = document;
    this.output = output;
    this.metrics = metrics;
    this.time = time;
    this.resumesLoad = stored.loadedThrough() != null;
  }

  Report report(boolean hasLoaded, @Nullable String error) {
    Phase phase = hasLoaded ? Phase.FOLLOWING : Phase.STARTING;
    if (!hasLoaded && metrics.ledgerLoaded && metrics.fullWalks.get() > 0) {
      phase = Phase.LOADING;
    }
    long waited = metrics.lagMillis();
    Instant since = time.now().minusMillis(waited);
    if (waited < INTERVAL_MILLIS) {
      behindSince = null;
    } else if (behindSince == null
        || Math.abs(ChronoUnit.SECONDS.between(behindSince, since)) > 2) {
      // It moves only as a replica works its backlog off.
      behindSince = since.truncatedTo(ChronoUnit.SECONDS);
    }
    return new Report(
        phase,
        phase == Phase.LOADING && !resumesLoad
            ? metrics.firstLoadRows
            : output.ledger().count(output.ledger().owner(document)),
        metrics.estimatedRows,
        output.topic(),
        output.written().toReach(),
        output.written().ends(),
        behindSince,
        error != null ? error : metrics.replica.stopped());
  }
}
