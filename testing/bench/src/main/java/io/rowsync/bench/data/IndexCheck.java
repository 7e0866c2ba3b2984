package io.rowsync.bench.data;

import com.fasterxml.jackson.databind.JsonNode;
import io.rowsync.bench.data.ExpectedDocuments.Row;
import io.rowsync.connect.ServerException;
import io.rowsync.stack.SearchClient;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Compares an index with its query: the number of documents, and the values of some or all. */
public final class IndexCheck {
  private static final int BATCH_ROWS = 2_000;

  private final SearchClient search;
  private final String index;
  private final ExpectedDocuments expected;

  public IndexCheck(SearchClient search, String index, ExpectedDocuments expected) {
    this.search = search;
    this.index = index;
    this.expected = expected;
  }

  /** Throws at the first difference. Compares at least so many evenly spread documents, or all. */
  public void require(long documents) {
    long rows = expected.count();
    long indexed = search.count(index);
    if (indexed != rows) {
      throw wrong("it has %,d documents for %,d rows".formatted(indexed, rows));
    }
    var batch = new ArrayList<Row>();
    // An odd step does not fall in line with the round periods of the generated values.
    long step = Math.max(1, (rows / documents - 1) | 1);
    expected.forEach(
        step,
        row -> {
          batch.add(row);
          if (batch.size() == BATCH_ROWS) {
            compare(batch);
            batch.clear();
          }
        });
    if (!batch.isEmpty()) {
      compare(batch);
    }
  }

  private void compare(List<Row> rows) {
    JsonNode found =
        search
            .http()
            .post("/" + index + "/_mget", Map.of("ids", rows.stream().map(Row::id).toList()));
    for (int i = 0; i < rows.size(); i++) {
      Row row = rows.get(i);
      JsonNode document = found.path("docs").path(i);
      if (!expected.matches(row, document.path("_source"))) {
        throw wrong("for the row " + expected.json(row) + " it has " + document);
      }
    }
  }

  private ServerException wrong(String how) {
    return new ServerException("The index " + index + " is wrong: " + how);
  }
}
