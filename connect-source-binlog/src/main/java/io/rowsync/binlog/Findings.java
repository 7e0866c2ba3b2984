package io.rowsync.binlog;

import io.rowsync.binlog.debezium.BinlogEvent;
import io.rowsync.binlog.debezium.Position;
import io.rowsync.engine.feed.Changes.Unnamed;
import io.rowsync.engine.feed.Tracer;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a batch of events means for one definition. */
final class Findings {
  /** From where the batch would be read again. */
  final Position resumeAt;

  final Map<Tracer, Set<String>> rows = new LinkedHashMap<>();
  final Set<Unnamed> unnamed = EnumSet.noneOf(Unnamed.class);

  /** The last event that counted; null if there is no transaction to wait for. */
  @Nullable Position place;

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

  void addRows(Findings later) {
    later.rows.forEach(
        (tracer, keys) ->
            rows.computeIfAbsent(tracer, absent -> new LinkedHashSet<>()).addAll(keys));
  }

  /** Its rows, and one for itself. */
  int size() {
    return 1 + rows.values().stream().mapToInt(Set::size).sum();
  }
}
