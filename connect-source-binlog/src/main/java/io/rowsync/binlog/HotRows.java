package io.rowsync.binlog;

import io.rowsync.binlog.debezium.Position;
import io.rowsync.source.feed.DirtyKeys;
import io.rowsync.source.feed.Tracer;
import io.rowsync.source.feed.Traces;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Holds back rows that keep changing until the end of a short window, so that one write covers many
 * changes. Other rows pass at once.
 */
final class HotRows {
  static final long WINDOW_MILLIS = 250;

  /** An insert that is updated right away is not yet a hot row. */
  private static final int CHANGES_LET_THROUGH = 2;

  private static final int MOST_ROWS_COUNTED = 10_000;

  private record Row(Tracer tracer, String key) {}

  private final Map<Row, Integer> changes = new HashMap<>();
  private final Map<Tracer, Set<String>> held = new LinkedHashMap<>();
  private final Traces released = new Traces();
  private @Nullable Position heldFrom;
  private long windowEndsAt = Long.MIN_VALUE;

  /** Keeps the hot ones of rows that were found past the position, and gives the others. */
  List<String> sift(Tracer tracer, Collection<String> keys, Position foundPast, long now) {
    endWindowIfDue(now);
    List<String> passed = new ArrayList<>();
    for (String key : keys) {
      if (countChange(new Row(tracer, key)) > CHANGES_LET_THROUGH) {
        held.computeIfAbsent(tracer, absent -> new LinkedHashSet<>()).add(key);
        heldFrom = heldFrom == null || heldFrom.isAfter(foundPast) ? foundPast : heldFrom;
      } else {
        passed.add(key);
      }
    }
    return passed;
  }

  /** Names the documents of the rows whose window has ended. */
  void advance(DirtyKeys dirty, long now) throws SQLException {
    endWindowIfDue(now);
    released.advance(dirty);
  }

  long dueAt() {
    if (!released.isEmpty()) {
      return Long.MIN_VALUE;
    }
    return held.isEmpty() ? Long.MAX_VALUE : windowEndsAt;
  }

  /** From where all rows that are still here would be read again; empty if there are none. */
  Optional<Position> heldPosition() {
    return Stream.concat(
            Stream.ofNullable(heldFrom), released.heldPosition().flatMap(Position::parse).stream())
        .min(Comparator.naturalOrder());
  }

  private int countChange(Row row) {
    return changes.size() < MOST_ROWS_COUNTED || changes.containsKey(row)
        ? changes.merge(row, 1, Integer::sum)
        : 1;
  }

  private void endWindowIfDue(long now) {
    if (now < windowEndsAt || !released.isEmpty()) {
      return;
    }
    changes.clear();
    String position = String.valueOf(heldFrom);
    held.forEach(
        (tracer, keys) -> {
          released.add(tracer, List.copyOf(keys), position);
          // A row stays hot until a window passes without a change to it.
          keys.forEach(key -> changes.put(new Row(tracer, key), CHANGES_LET_THROUGH));
        });
    held.clear();
    heldFrom = null;
    windowEndsAt = now + WINDOW_MILLIS;
  }
}
