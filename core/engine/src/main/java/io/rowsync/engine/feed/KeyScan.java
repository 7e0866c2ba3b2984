package io.rowsync.engine.feed;

import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The keys of any number of documents, read a slice at a time. Immutable, so a read can be retried.
 */
public interface KeyScan {
  /** Some keys, and the scan for those after them. */
  record Slice(List<String> keys, @Nullable KeyScan rest) {}

  Slice read() throws SQLException;

  /** About how much memory it holds. */
  default long bytes() {
    return 0;
  }

  default KeyScan followedBy(KeyScan next) {
    return () -> {
      Slice slice = read();
      return new Slice(slice.keys(), slice.rest() == null ? next : slice.rest().followedBy(next));
    };
  }
}
