package io.rowsync.binlog.debezium;

import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Slows the stream while the same rows keep changing, so that one write covers many changes. */
final class HotRows {
  private static final long MILLIS_PER_HOT_ROW = 5;
  private static final long LONGEST_PAUSE_MILLIS = 500;

  private Set<Integer> previous = Set.of();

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
    // In a backlog, repeats meet without any waiting.
    return events.size() >= BinlogReader.FULL_BATCH
        ? 0
        : Math.min(LONGEST_PAUSE_MILLIS, hot.size() * MILLIS_PER_HOT_ROW);
  }
}
