package io.rowsync.bench.chaos;

import io.rowsync.bench.chaos.Fault.Target;
import java.time.Duration;
import java.util.List;

/**
 * One blow to an index or to a table, where a {@link Fault} hits a server.
 *
 * @param indices those whose documents it has written again, which could cover up an earlier loss
 * @param early whether it comes just before the round's servers go down, or else while they are
 * @param pause between its two steps, if it has two
 */
record DataFault(Kind kind, List<String> indices, boolean early, Duration pause) {
  enum Kind {
    DELETED_INDEX,
    RESTORE_AFTER_DELETE,
    RESTORE_AFTER_CLOSE,
    REFUSED_ROWS("label"),
    CHANGED_ROW_KEYS("catalog", "listing", "reviewed"),
    ALTERED_PRIMARY_KEY("shelf"),
    MOVED_ROWS("parcel");

    @SuppressWarnings("ImmutableEnumChecker") // List.of gives an immutable list.
    private final List<String> indices;

    Kind(String... indices) {
      this.indices = List.of(indices);
    }

    boolean hitsAnIndex() {
      return indices.isEmpty();
    }

    boolean needsSnapshot() {
      return this == RESTORE_AFTER_DELETE || this == RESTORE_AFTER_CLOSE;
    }

    @Override
    public String toString() {
      return Fault.words(this);
    }
  }

  static DataFault onIndex(Kind kind, String index, boolean early, Duration pause) {
    return new DataFault(kind, List.of(index), early, pause);
  }

  static DataFault onRows(Kind kind, boolean early, Duration pause) {
    return new DataFault(kind, kind.indices, early, pause);
  }

  /** The server that must be up for it. */
  Target server() {
    return kind.hitsAnIndex() ? Target.ELASTICSEARCH : Target.DATABASE;
  }

  @Override
  public String toString() {
    return kind + (kind.hitsAnIndex() ? " " + indices.get(0) : "") + (early ? " (early)" : "");
  }
}
