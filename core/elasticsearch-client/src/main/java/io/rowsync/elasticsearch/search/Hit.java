package io.rowsync.elasticsearch.search;

import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/** One document that a search found. It keeps its whole page in memory. */
public final class Hit {
  String index = "";
  String id = "";
  @Nullable String routing;
  long version = -1;
  long sequence = -1;
  long primaryTerm = -1;
  @Nullable RawJson source;

  Hit() {}

  /** The index itself, never an alias. */
  public String index() {
    return index;
  }

  public String id() {
    return id;
  }

  public @Nullable String routing() {
    return routing;
  }

  /** -1 unless the search asked for versions. */
  public long version() {
    return version;
  }

  /** The number of the shard's write that stored it; -1 without {@code seq_no_primary_term}. */
  public long sequence() {
    return sequence;
  }

  public long primaryTerm() {
    return primaryTerm;
  }

  /** The document in UTF-8, byte for byte as it was stored, except that it is on one line. */
  public byte[] source() {
    if (source == null) {
      throw new ConnectException(
          "Index '%s' gives no _source for document '%s', so it cannot be read back. Its mapping has _source switched off."
              .formatted(index, id));
    }
    return source.onOneLine();
  }
}
