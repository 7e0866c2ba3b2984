package io.rowsync.documents.build;

import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Has the database hash all that a key's documents are made of, and sum those hashes over ranges of
 * keys. While a key's hash stays the same, so do its documents.
 */
public interface Digester {
  /** The keys past {@code after} up to and including {@code through}; null leaves a side open. */
  record Span(@Nullable String after, @Nullable String through) {}

  /**
   * What the database holds in a span. Sums wrap around.
   *
   * @param keySum 0 unless the key is one integer
   */
  record Digest(long rows, long keySum, int hashSum) {}

  /** The keys of a span's first rows in order, with their hashes if those were asked for. */
  record Listing(Page<String> keys, Map<String, Integer> hashes) {}

  /**
   * A join leaves out the query's other conditions and its LIMIT, so it may reach far more rows.
   */
  final class TooCostlyException extends SQLException {
    private static final long serialVersionUID = 1L;

    public TooCostlyException(String reason) {
      super(reason);
    }
  }

  /** Changes when the same rows may give other hashes. */
  String definition();

  /** Whether each {@link Document} of the builder comes with its row's hash. */
  boolean isInline();

  boolean hasIntegerKey();

  /** How many rows a range should have: fewer cost more queries, more cost more to search. */
  int rangeRows();

  /** How many spans to offer to {@link #digests} at once. */
  int spansAtOnce();

  List<Digest> digests(List<Span> spans, boolean withHashes) throws SQLException;

  Listing list(Span span, int limit, boolean withHashes) throws SQLException;

  /** Leaves out the keys that have no row. */
  Map<String, Integer> hashes(List<String> keys) throws SQLException;
}
