package io.rowsync.source.feed;

import io.rowsync.documents.build.Page;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Changed rows on their way to document keys. They take turns, so that one row that touches a
 * million documents holds up no other, and only a page of its keys is in memory.
 */
public final class Traces {
  private static final int MOST_AT_ONCE = 8;
  private static final int KEYS_PER_TURN = 2000;

  private static final class Trace {
    final Tracer tracer;
    final List<String> rowKeys;
    final String startedAt;
    final Deque<String> found = new ArrayDeque<>();
    @Nullable String after;
    boolean allFound;

    Trace(Tracer tracer, List<String> rowKeys, String startedAt) {
      this.tracer = tracer;
      this.rowKeys = rowKeys;
      this.startedAt = startedAt;
    }
  }

  private final List<Trace> open = new ArrayList<>();

  /** Adds rows that a feed found past the given position. */
  public void add(Tracer tracer, List<String> rowKeys, String position) {
    if (!rowKeys.isEmpty()) {
      open.add(new Trace(tracer, rowKeys, position));
    }
  }

  public boolean isEmpty() {
    return open.isEmpty();
  }

  public boolean isFull() {
    return open.size() >= MOST_AT_ONCE;
  }

  /** The position from which all unfinished rows would be found again. */
  public Optional<String> heldPosition() {
    return open.stream().findFirst().map(trace -> trace.startedAt);
  }

  public void advance(DirtyKeys dirty) throws SQLException {
    for (Trace trace : open) {
      if (trace.found.isEmpty() && !trace.allFound) {
        Page<String> page = trace.tracer.documentKeys(trace.rowKeys, trace.after);
        trace.found.addAll(page.items());
        trace.after = page.next();
        trace.allFound = page.next() == null;
      }
      for (int i = 0; i < KEYS_PER_TURN && !trace.found.isEmpty(); i++) {
        dirty.add(trace.found.remove());
      }
    }
    open.removeIf(trace -> trace.allFound && trace.found.isEmpty());
  }
}
