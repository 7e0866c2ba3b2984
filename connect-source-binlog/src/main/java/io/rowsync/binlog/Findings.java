package io.rowsync.binlog;

import io.rowsync.binlog.debezium.BinlogEvent;
import io.rowsync.binlog.debezium.Position;
import io.rowsync.source.feed.DirtyKeys.Unnamed;
import io.rowsync.source.feed.Tracer;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** What a batch of events means for one definition. */
final class Findings {
  /** From where the batch would be read again. */
  final Position resumeAt;

  final Map<Tracer, Set<String>> rows = new LinkedHashMap<>();
  final Set<Unnamed> unnamed = EnumSet.noneOf(Unnamed.class);

  /** The last event that counted. Once it is visible, all are. */
  Position place;

  Findings(Position resumeAt) {
    this.resumeAt = resumeAt;
    this.place = resumeAt;
  }

  void add(Tracer tracer, String rowKey, BinlogEvent event) {
    rows.computeIfAbsent(tracer, absent -> new LinkedHashSet<>()).add(rowKey);
    place = event.place();
  }

  void add(Unnamed change, BinlogEvent event) {
    unnamed.add(change);
    place = event.place();
  }

  boolean isEmpty() {
    return rows.isEmpty() && unnamed.isEmpty();
  }

  int rowCount() {
    return rows.values().stream().mapToInt(Set::size).sum();
  }
}
