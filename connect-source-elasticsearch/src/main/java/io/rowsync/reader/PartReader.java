package io.rowsync.reader;

import io.rowsync.elasticsearch.search.Hit;
import java.util.List;

/** Reads one {@link Part}, and moves its {@link Position}. */
interface PartReader extends AutoCloseable {
  /** The next documents to send, perhaps none. After a transient fault it may be called again. */
  List<Hit> read();

  /** Whether the last read got to the end of what there is to send for now. */
  boolean isCaughtUp();

  @Override
  default void close() {}
}
