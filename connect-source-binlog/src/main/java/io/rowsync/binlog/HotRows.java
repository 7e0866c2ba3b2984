package io.rowsync.binlog;

import io.rowsync.binlog.debezium.BinlogEvent;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Slows the stream while the same rows keep changing, so that one write covers many changes. */
final class HotRows {
  private static final long MILLIS_PER_REPEAT = 3;
  private static final long LONGEST_PAUSE_MILLIS = 250;

  /** A batch this large means a backlog, in which repeats meet without any waiting. */
  static final int BACKLOG_EVENTS = 2000;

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
    return events.size() >= BACKLOG_EVENTS
        ? 0
        : Math.min(LONGEST_PAUSE_MILLIS, repeats * MILLIS_PER_REPEAT);
  }
}
