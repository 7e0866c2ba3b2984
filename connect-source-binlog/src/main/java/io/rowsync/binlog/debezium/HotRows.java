package io.rowsync.binlog.debezium;

import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Slows the stream while the same rows keep changing, so that one write covers many changes. */
final class HotRows {
  private static final long MILLIS_PER_HOT_ROW = 5;
  private static final long LONGEST_PAUSE_MILLIS = 500;

  private Set<Integer> previous = Set.of();
  private boolean justPaused;
  private int backlogSize = Integer.MAX_VALUE;

  /** Each hot row costs a write per batch, so the pause grows with their number. */
  long pauseMillisAfter(List<BinlogEvent> events) {
    Set<Integer> rows = new HashSet<>();
    Set<Integer> hot = new HashSet<>();
    for (BinlogEvent event : events) {
      if (event instanceof BinlogEvent.RowChange change
          && (!rows.add(change.rowHash()) || previous.contains(change.rowHash()))) {
        hot.add(change.rowHash());
      }
    }
    if (!rows.isEmpty()) {
      previous = rows;
    }
    // Debezium caps a batch in bytes, so a backlog shows as batches that do not get smaller.
    if (justPaused) {
      backlogSize = events.size() / 2 + 1;
    }
    boolean caughtUp = !justPaused && events.size() < backlogSize;
    justPaused = caughtUp && !hot.isEmpty();
    if (caughtUp) {
      backlogSize = Integer.MAX_VALUE;
    }
    return justPaused ? Math.min(LONGEST_PAUSE_MILLIS, hot.size() * MILLIS_PER_HOT_ROW) : 0;
  }
}
