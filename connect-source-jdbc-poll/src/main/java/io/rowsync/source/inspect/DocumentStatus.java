package io.rowsync.source.inspect;

import io.rowsync.engine.offsets.Report;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a table or query was doing when its offset was committed.
 *
 * @param rows while loading, the rows passed; then the number of documents
 * @param written for each partition of the topic, an offset that a sink must reach
 * @param ends for each partition, an offset that a sink passes only by a later record
 * @param behindSince when changes began to wait, if they have waited for long
 * @param retriedError the error of a database call that is being retried
 */
public record DocumentStatus(
    Phase phase,
    long rows,
    long estimatedRows,
    String topic,
    List<Long> written,
    List<Long> ends,
    @Nullable Instant behindSince,
    @Nullable String retriedError) {

  /** Where it stands with its first load. */
  public enum Phase {
    STARTING,
    LOADING,
    FOLLOWING
  }

  static DocumentStatus of(Report report) {
    return new DocumentStatus(
        switch (report.phase()) {
          case STARTING -> Phase.STARTING;
          case LOADING -> Phase.LOADING;
          case FOLLOWING -> Phase.FOLLOWING;
        },
        report.rows(),
        report.estimatedRows(),
        report.topic(),
        report.written(),
        report.ends(),
        report.behindSince(),
        report.trouble());
  }

  public boolean isFollowing() {
    return phase == Phase.FOLLOWING;
  }
}
