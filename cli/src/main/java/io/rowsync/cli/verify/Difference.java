package io.rowsync.cli.verify;

import io.rowsync.sink.inspect.Indexed;
import java.util.List;
import java.util.OptionalLong;

/**
 * One way in which the index is wrong about an id.
 *
 * @param repair the write or the delete that would make it right
 * @param version of the copy that is wrong; none if the document is missing
 * @param fields those that are stale
 * @param problem why the row is a bad record; else empty
 */
record Difference(
    Kind kind, Indexed repair, OptionalLong version, List<String> fields, String problem) {
  enum Kind {
    MISSING,
    STALE,
    EXTRA
  }
}
