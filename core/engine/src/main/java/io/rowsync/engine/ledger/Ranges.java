package io.rowsync.engine.ledger;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Ranges that cover all keys, in the database's order. The last has no upper end. */
public final class Ranges {
  private final Map<Integer, Range> byId = new HashMap<>();
  private final NavigableMap<String, Range> byEnd;
  private final Set<Integer> changed = new HashSet<>();
  private Range first;
  private Range last;
  private int lastId;

  Ranges(KeyOrder order) {
    byEnd = new TreeMap<>(order);
    first = new Range(++lastId, null);
    last = first;
    register(first);
  }

  /** As they were saved. */
  Ranges(KeyOrder order, int firstId, int lastId, IntFunction<Range.Saved> saved) {
    this.byEnd = new TreeMap<>(order);
    this.lastId = lastId;
    Range.Saved state = saved.apply(firstId);
    first = new Range(state);
    last = first;
    register(first);
    while (state.next() != 0) {
      state = saved.apply(state.next());
      Range next = new Range(state);
      link(last, next);
      register(next);
      last = next;
    }
    changed.clear();
  }

  /** The range that follows one, which may have been removed since; or with none, the first. */
  public @Nullable Range after(@Nullable Range range) {
    Range live = range;
    while (live != null && live.isRemoved) {
      live = live.previous;
    }
    return live == null ? first : live.next;
  }

  public @Nullable Range endingAt(String key) {
    return byEnd.get(key);
  }

  /** Leaves the keys of a range that has no rows to the next. */
  public void removeIfEmpty(Range range) {
    if (range.rows == 0 && range.next != null && !range.isRemoved) {
      range.isRemoved = true;
      byId.remove(range.id);
      byEnd.remove(requireNonNull(range.through), range);
      changed.add(range.id);
      link(range.previous, range.next);
    }
  }

  Range last() {
    return last;
  }

  int firstId() {
    return first.id;
  }

  int lastId() {
    return lastId;
  }

  @Nullable Range withId(int id) {
    return byId.get(id);
  }

  Range guess(String key) {
    Map.Entry<String, Range> found = byEnd.ceilingEntry(key);
    return found == null ? last : found.getValue();
  }

  long rows() {
    return byId.values().stream().mapToLong(Range::rows).sum();
  }

  /** Makes a new, empty range of the start of another. */
  Range cut(Range range, String through) {
    Range start = new Range(++lastId, through);
    link(range.previous, start);
    link(start, range);
    register(start);

    return start;
  }

  void extend(Range range, String through) {
    byEnd.remove(requireNonNull(range.through), range);
    range.through = through;
    register(range);
  }

  /** Empties a range without a look at its keys, which then belong to none. */
  void disown(Range range) {
    byId.remove(range.id);
    changed.add(range.id);
    range.id = ++lastId;
    range.rows = 0;
    range.keySum = 0;
    range.hashSum = 0;
    range.unhashed = 0;
    link(range.previous, range);
    register(range);
  }

  void noteChange(Range range) {
    changed.add(range.id);
  }

  /** Passes on each range that has changed since the last call; null for one that is gone. */
  void drainChanges(BiConsumer<Integer, Range.@Nullable Saved> save) {
    for (int id : changed) {
      Range range = byId.get(id);
      save.accept(id, range == null ? null : range.saved());
    }
    changed.clear();
  }

  private void register(Range range) {
    byId.put(range.id, range);
    if (range.through != null) {
      byEnd.put(range.through, range);
    }
    changed.add(range.id);
  }

  private void link(@Nullable Range before, Range after) {
    after.previous = before;
    if (before == null) {
      first = after;
    } else {
      before.next = after;
      changed.add(before.id);
    }
  }
}
