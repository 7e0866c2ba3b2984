package io.rowsync.sink.holders;

import io.rowsync.sink.write.Write;
import java.util.List;
import java.util.stream.Stream;

/**
 * The note on one row whose id comes from its fields: every id that it has had, since a delete has
 * only the key.
 *
 * @param live 0 once the row is deleted
 */
record Placements(String kind, int live, long changed, List<String> ids) {
  static final String KIND = "placements";
  static final Placements NONE = new Placements(KIND, 0, 0, List.of());

  /** This note after a write; the same one if that is no news. */
  Placements with(Write write, long now) {
    if (write.json() == null) {
      return live == 0 ? this : new Placements(KIND, 0, now, ids);
    }
    return live == 1 && ids.contains(write.id())
        ? this
        : new Placements(
            KIND, 1, now, Stream.concat(ids.stream(), Stream.of(write.id())).distinct().toList());
  }
}
