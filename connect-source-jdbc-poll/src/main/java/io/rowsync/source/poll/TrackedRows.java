package io.rowsync.source.poll;

import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A table's rows in the order of a tracking column. A position is a place in that order. */
public interface TrackedRows {
  /** A row, by its position and its own key. */
  record Change(String position, String rowKey) {}

  String name();

  boolean isPosition(String text);

  /** Whether a row can be written twice and keep its position. */
  boolean isCoarse();

  boolean isIndexed();

  /** Whether a poll of this length is too small a burden on the server to be rationed. */
  boolean isCheap(long nanos);

  /** Rows past {@code after} up to and including {@code through}; null leaves a side open. */
  List<Change> between(@Nullable String after, @Nullable String through, int limit)
      throws SQLException;

  /** The last rows that are not past {@code through}, oldest first. */
  List<Change> newest(@Nullable String through, int limit) throws SQLException;
}
