package io.rowsync.engine.sync;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Keeps an older snapshot of a key from following a newer one. Two reads that overlap in time may
 * have taken their snapshots in either order, so the second to end must leave out the keys of the
 * first, and have them built again.
 */
final class Overlaps {
  private final List<Read> open = new ArrayList<>();

  /** Call it before the first query. */
  Read begin() {
    Read read = new Read();
    open.add(read);
    return read;
  }

  final class Read {
    private final List<List<String>> settledByOthers = new ArrayList<>();

    /** The keys that other reads have settled since this one began. */
    Set<String> overtaken() {
      Set<String> keys = new HashSet<>();
      settledByOthers.forEach(keys::addAll);
      return keys;
    }

    /** Also a key that needed no record counts: an older snapshot of it might. */
    void settle(Stream<String> keys) {
      List<Read> others = open.stream().filter(other -> !other.equals(this)).toList();
      if (!others.isEmpty()) {
        List<String> settled = keys.toList();
        others.forEach(other -> other.settledByOthers.add(settled));
      }
    }

    void end() {
      open.remove(this);
    }
  }
}
