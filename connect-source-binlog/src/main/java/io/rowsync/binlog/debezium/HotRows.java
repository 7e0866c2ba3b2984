package io.rowsync.binlog.debezium;

import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Slows the stream while the same rows keep changing, so that one write covers many changes. */
final class HotRows {
  private static final long MILLIS_PER_REPEAT = 3;
  private static final long LONGEST_PAUSE_MILLIS = 250;

  private Set<Integer> previous = Set.of();

  long pauseMillisAfter(List<BinlogEvent> events) {
    Set<Integer> rows = new HashSet<>();
    long repeats = 0;
    for (BinlogEvent event : events) {
      if (event instanceof BinlogEvent.RowChange change
          && (!rows.add(change.rowHash()) || previous.contains(change.rowHash()))) {
        repeats++;
      }
    }
    previous = rows;
    // In a backlog, repeats meet without any waiting.
    return events.size() >= BinlogReader.FULL_BATCH
        ? 0
        : Math.min(LONGEST_PAUSE_MILLIS, repeats * MILLIS_PER_REPEAT);
  }
}
