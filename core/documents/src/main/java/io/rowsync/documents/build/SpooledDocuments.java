package io.rowsync.documents.build;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.rowsync.database.Row;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** All documents past a key, built in one snapshot and kept on disk until their page is due. */
final class SpooledDocuments implements AutoCloseable {
  private static final int DOCUMENT_CELLS = 4;
  private static final long PAGE_BYTES = MemoryBudget.BATCH_BYTES / 4;

  private final RootReader reader;
  private final int pageRows;
  private final Spool documents;
  private int rowsAtOnce;
  private @Nullable Document lastAdded;
  private @Nullable String position;

  private SpooledDocuments(RootReader reader, Path folder, int pageRows, String after) {
    this.reader = reader;
    this.pageRows = pageRows;
    this.documents = new Spool(folder, DOCUMENT_CELLS);
    this.rowsAtOnce = pageRows;
    this.position = after;
  }

  static SpooledDocuments read(RootReader reader, Path folder, int pageRows, String after)
      throws SQLException {
    SpooledDocuments spooled = new SpooledDocuments(reader, folder, pageRows, after);
    Shape shape = reader.root().shape();
    // The rows wait in a file too, since no nested query can run while they are arriving.
    try (Spool rows = new Spool(folder, shape.columns().size())) {
      return reader.inSnapshot(
          () -> {
            RowTree.stream(reader.database(), reader.orderedRows(after), shape, rows::add);
            while (!rows.isEmpty()) {
              spooled.build(rows.take(spooled.rowsAtOnce, PAGE_BYTES));
            }
            return spooled;
          });
    } catch (SQLException | RuntimeException e) {
      spooled.close();
      throw e;
    }
  }

  /** Whether the next page is the one after this key. */
  boolean goOnAfter(@Nullable String key) {
    return key != null && key.equals(position);
  }

  Page<Document> nextPage() {
    List<Document> page =
        documents.take(pageRows, PAGE_BYTES).stream().map(SpooledDocuments::document).toList();
    position = documents.isEmpty() ? null : page.get(page.size() - 1).key();
    return new Page<>(page, position);
  }

  @Override
  public void close() {
    documents.close();
  }

  private void build(List<Row> rows) throws SQLException {
    MemoryBudget budget = MemoryBudget.forDocuments(rows.size());
    try {
      add(reader.write(RowTree.of(reader.database(), rows, reader.root().shape(), budget), budget));
      if (rows.size() == rowsAtOnce && budget.hasRoomForTwice()) {
        rowsAtOnce = Math.min(pageRows, rowsAtOnce * 2);
      }
    } catch (BatchTooLargeException e) {
      // If it was the driver that gave up, the snapshot has gone with the connection.
      if (rows.size() == 1 || !budget.isExceeded()) {
        throw e;
      }
      int half = rows.size() / 2;
      rowsAtOnce = half;
      build(rows.subList(0, half));
      build(rows.subList(half, rows.size()));
    }
  }

  private void add(List<Document> built) {
    if (lastAdded != null) {
      // In key order, two rows with one id are neighbours.
      RootReader.requireDistinctIds(List.of(lastAdded, built.get(0)));
    }
    lastAdded = built.get(built.size() - 1);
    built.forEach(document -> documents.add(row(document)));
  }

  private static Row row(Document document) {
    return new Row(
        new byte[][] {
          document.key().getBytes(UTF_8),
          document.id().getBytes(UTF_8),
          document.routing().getBytes(UTF_8),
          document.json()
        });
  }

  private static Document document(Row row) {
    return new Document(row.text(0), row.text(1), row.text(2), requireNonNull(row.bytes(3)));
  }
}
