package io.rowsync.documents.build;

import io.rowsync.database.Database;
import io.rowsync.database.SqlErrors;
import io.rowsync.time.Time;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a walk over an untraced query linear. If the server computes the whole result for any page
 * of it, the rest of the walk is read in one go. Only the server's speed tells that: a view may
 * hide anything.
 */
public final class ReadAhead {
  private static final Logger log = LoggerFactory.getLogger(ReadAhead.class);

  /** Paging pays as long as a page takes this many times as long as a single key. */
  private static final int PAGE_TO_KEY = 10;

  /** A server may cancel every long snapshot. */
  private static final int MOST_READS_PER_WALK = 3;

  private final RootReader reader;
  private final Path folder;
  private final int pageRows;
  private final Time time;
  private volatile @Nullable SpooledDocuments rest;
  private long lastPageNanos = Long.MAX_VALUE;
  private int readsLeft = MOST_READS_PER_WALK;

  public ReadAhead(RootReader reader, Path folder, int pageRows, Time time) {
    this.reader = reader;
    this.folder = folder;
    this.pageRows = pageRows;
    this.time = time;
  }

  /** The page after a key, from what was read ahead or else by its own query. */
  synchronized Page<Document> pageAfter(
      @Nullable String key, Database.Work<Page<Document>> ownQuery) throws SQLException {
    Page<Document> spooled = spooledPage(key);
    if (spooled != null) {
      return spooled;
    }
    long start = time.nanos();
    Page<Document> page = ownQuery.run();
    lastPageNanos = time.nanos() - start;
    return page;
  }

  boolean hasRest() {
    return rest != null;
  }

  synchronized void forget() {
    if (rest != null) {
      rest.close();
      rest = null;
    }
  }

  private @Nullable Page<Document> spooledPage(@Nullable String key) throws SQLException {
    if (rest != null && !rest.goOnAfter(key)) {
      forget();
    }
    if (key == null) {
      readsLeft = MOST_READS_PER_WALK;
      return null;
    }
    try {
      if (rest == null && readsLeft > 0 && isEveryPageCostly(key)) {
        readsLeft--;
        rest = SpooledDocuments.read(reader, folder, pageRows, key);
      }
      Page<Document> page = rest == null ? null : rest.nextPage();
      if (page != null && page.next() == null) {
        forget();
      }
      return page;
    } catch (SQLException | UncheckedIOException | BatchTooLargeException e) {
      if (e instanceof SQLException sql && !SqlErrors.isTooSlow(sql)) {
        throw sql;
      }
      log.warn(
          "A query's result could not be kept in {}, so the query runs again for each page: {}",
          folder,
          SqlErrors.describe(e));
      readsLeft = 0;
      forget();
      return null;
    }
  }

  private boolean isEveryPageCostly(String after) throws SQLException {
    long start = time.nanos();
    reader.keys(after, 0, 1);
    return time.nanos() - start > lastPageNanos / PAGE_TO_KEY;
  }
}
