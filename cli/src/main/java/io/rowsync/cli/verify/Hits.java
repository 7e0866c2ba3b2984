package io.rowsync.cli.verify;

import io.rowsync.elasticsearch.search.Hit;
import io.rowsync.elasticsearch.search.IndexScan;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The result of a search, which is fetched a little ahead of its reader. */
final class Hits implements AutoCloseable {
  private final @Nullable IndexScan scan;
  private long read;

  /** Null stands for no result. */
  Hits(@Nullable IndexScan scan) {
    this.scan = scan;
  }

  void readAll(Consumer<Hit> visitor) throws InterruptedException {
    readUpTo(Long.MAX_VALUE, visitor);
  }

  /** Reads at least a page, which keeps the search alive, and until this many are read in all. */
  void readUpTo(long count, Consumer<Hit> visitor) throws InterruptedException {
    List<Hit> page;
    do {
      page = scan == null ? List.of() : scan.next();
      page.forEach(visitor);
      read += page.size();
    } while (!page.isEmpty() && read < count);
  }

  @Override
  public void close() {
    if (scan != null) {
      scan.close();
    }
  }
}
