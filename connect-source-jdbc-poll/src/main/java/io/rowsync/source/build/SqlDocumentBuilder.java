package io.rowsync.source.build;

import io.rowsync.record.JoinField;
import io.rowsync.source.db.Database;
import io.rowsync.source.db.KeyColumns;
import io.rowsync.source.db.SetupException;
import io.rowsync.source.db.Sql;
import io.rowsync.source.db.Syntax;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.jspecify.annotations.Nullable;

/** Builds documents with one query per level and batch, sizing batches to fit in memory. */
public final class SqlDocumentBuilder implements DocumentBuilder {
  private static final long BATCH_BYTES = 16 << 20;
  private static final int FIRST_BATCH_ROWS = 256;
  private static final int KEYS_PER_PAGE = 10_000;

  private final Database database;
  private final Syntax syntax;
  private final Root root;
  private final @Nullable ZoneId dateTimeZone;
  private final int mostRows;
  private final Schema schema;
  private int batchRows;

  public SqlDocumentBuilder(
      Database database, Root root, @Nullable ZoneId dateTimeZone, int mostRows) {
    this.database = database;
    this.syntax = database.syntax();
    this.root = root;
    this.dateTimeZone = dateTimeZone;
    this.mostRows = mostRows;
    // Without a main table a page costs the same whatever its size, so it starts large.
    this.batchRows =
        root.keys() == Keys.NOT_CHEAPER ? mostRows : Math.min(FIRST_BATCH_ROWS, mostRows);
    SchemaBuilder struct = root.shape().schema();
    Identity.Join join = root.identity().join();
    if (join != null) {
      struct.field(join.field(), JoinField.schema(join.name(), join.parentName()));
    }
    this.schema = struct.build();
  }

  public Root root() {
    return root;
  }

  @Override
  public Schema schema() {
    return schema;
  }

  @Override
  public String definition() {
    StringBuilder text = new StringBuilder(root.select().apply(KeyFilter.NOTHING).text());
    appendNested(root.shape(), text);
    return text.append(root.key().list()).append(root.identity()).append(dateTimeZone).toString();
  }

  @Override
  public Keys keys() {
    return root.keys();
  }

  @Override
  public boolean isKey(String key) {
    return root.key().fits(key);
  }

  @Override
  public int batchSize() {
    return batchRows;
  }

  @Override
  public Built build(List<String> keys) throws SQLException {
    while (true) {
      List<String> some = keys.subList(0, Math.min(keys.size(), Math.max(2, batchRows)));
      Sql sql = root.select().apply(columns -> columns.among(some));
      if (sql.values().size() > syntax.mostValues() && some.size() > 2) {
        return build(some.subList(0, (some.size() + 1) / 2));
      }
      try {
        return new Built(some, read(sql, some.size()));
      } catch (MemoryBudget.Exceeded e) {
        shrink(some.size(), "with key " + some.get(0));
      }
    }
  }

  @Override
  public Page<Document> documentsAfter(@Nullable String key) throws SQLException {
    while (true) {
      int rows = batchRows;
      try {
        return root.keys() == Keys.ONE_DOCUMENT_EACH
            ? limitedPage(key, rows)
            : boundedPage(key, rows);
      } catch (MemoryBudget.Exceeded e) {
        shrink(rows, key == null ? "with the lowest key" : "after key " + key);
      }
    }
  }

  @Override
  public Page<String> keysAfter(@Nullable String key) throws SQLException {
    return Page.ofKeys(keys(key, syntax.limit(0, KEYS_PER_PAGE)), KEYS_PER_PAGE);
  }

  private Page<Document> limitedPage(@Nullable String after, int rows) throws SQLException {
    Sql sql = root.select().apply(columns -> columns.between(syntax, after, null));
    List<Document> documents =
        read(sql.plus(" ORDER BY " + root.key().list() + syntax.limit(0, rows)), rows);
    return new Page<>(documents, documents.size() < rows ? null : documents.get(rows - 1).key());
  }

  /** Finds the page's last key first, so that subqueries too can be held to the range. */
  private Page<Document> boundedPage(@Nullable String after, int rows) throws SQLException {
    String through = keys(after, syntax.limit(rows - 1, 1)).stream().findFirst().orElse(null);
    return new Page<>(
        read(root.select().apply(columns -> columns.between(syntax, after, through)), rows),
        through);
  }

  private List<String> keys(@Nullable String after, String limit) throws SQLException {
    KeyColumns key = root.key();
    Sql sql =
        Sql.of("SELECT " + key.list() + " FROM " + root.keySource() + " WHERE ")
            .plus(key.between(syntax, after, null))
            .plus(" ORDER BY " + key.list() + limit);
    return root.keys() == Keys.NOT_CHEAPER
        ? inZone(() -> database.keys(sql, key))
        : database.keys(sql, key);
  }

  private <T> T inZone(Database.Work<T> work) throws SQLException {
    return root.inServerZone() ? database.inServerZone(work) : work.run();
  }

  private List<Document> read(Sql sql, int keyCount) throws SQLException {
    MemoryBudget budget =
        new MemoryBudget(keyCount <= 2 ? MemoryBudget.LARGEST_DOCUMENT_BYTES : BATCH_BYTES);
    Database.Work<List<RowTree>> reading = () -> RowTree.read(database, sql, root.shape(), budget);
    List<RowTree> trees =
        inZone(root.shape().nested().isEmpty() ? reading : () -> database.inSnapshot(reading));
    DocumentWriter writer = new DocumentWriter(dateTimeZone);
    Identity identity = root.identity();
    List<Document> documents = new ArrayList<>(trees.size());
    for (RowTree tree : trees) {
      String key = root.key().read(tree.row, root.keyCell());
      byte[] json = writer.write(tree, root.shape(), identity);
      budget.spend(json.length);
      documents.add(
          new Document(key, identity.id(tree.row, key), identity.routing(tree.row), json));
    }
    if (root.keys() != Keys.ONE_DOCUMENT_EACH) {
      requireDistinctIds(documents);
    }
    if (keyCount >= batchRows && budget.spent() < BATCH_BYTES / 3) {
      batchRows = Math.min(mostRows, batchRows * 2);
    }
    return documents;
  }

  private void shrink(int keyCount, String which) {
    if (keyCount <= 2) {
      throw new SetupException(
          "documents",
          "The document "
              + which
              + " takes more than "
              + (MemoryBudget.LARGEST_DOCUMENT_BYTES >> 20)
              + " MB to build.");
    }
    batchRows = Math.max(1, keyCount / 4);
  }

  private static void requireDistinctIds(List<Document> documents) {
    Set<String> ids = new HashSet<>();
    for (Document document : documents) {
      if (!ids.add(document.id())) {
        throw new SetupException(
            "documents",
            "The query gives two rows with the id "
                + document.id()
                + ". To hold several rows in one document, move the"
                + " join to documents.NAME.nested; to get one document for each, widen documents.NAME.id.");
      }
    }
  }

  private static void appendNested(Shape shape, StringBuilder text) {
    shape.fields().forEach(field -> text.append(field.separator()));
    for (Shape.Nested nested : shape.nested()) {
      text.append(
          nested
              .query()
              .select(List.of(Collections.nCopies(nested.parameters().size(), Sql.NULL)))
              .text());
      appendNested(nested.shape(), text);
    }
  }
}
