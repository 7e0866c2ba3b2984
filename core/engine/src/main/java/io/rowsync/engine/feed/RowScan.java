package io.rowsync.engine.feed;

import io.rowsync.documents.build.Page;
import io.rowsync.record.KeyText;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The documents that read some changed rows.
 *
 * @param rowKeys joined into one text, which takes a tenth of the memory of a list
 */
public record RowScan(Tracer tracer, String rowKeys, int count, @Nullable String after)
    implements KeyScan {
  private static final int ROWS_PER_QUERY = 2000;
  private static final long OVERHEAD_BYTES = 200;

  /** One scan for each query that the rows need. */
  public static List<KeyScan> of(Tracer tracer, List<String> rowKeys) {
    List<KeyScan> scans = new ArrayList<>();
    for (int first = 0; first < rowKeys.size(); first += ROWS_PER_QUERY) {
      List<String> some = rowKeys.subList(first, Math.min(rowKeys.size(), first + ROWS_PER_QUERY));
      scans.add(new RowScan(tracer, KeyText.of(some), some.size(), null));
    }
    return scans;
  }

  @Override
  public Slice read() throws SQLException {
    Page<String> page = tracer.documentKeys(KeyText.values(rowKeys, count), after);
    return new Slice(
        page.items(),
        page.next() == null ? null : new RowScan(tracer, rowKeys, count, page.next()));
  }

  @Override
  public long bytes() {
    return OVERHEAD_BYTES + rowKeys.length();
  }
}
