package io.rowsync.source.sync;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rowsync.documents.build.Document;
import io.rowsync.documents.build.DocumentBuilder;
import io.rowsync.documents.build.Page;
import io.rowsync.record.FieldType;
import io.rowsync.source.feed.TrackedRows;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;

/** A table whose calls can fail, with the builder and the tracked rows over it. */
final class FakeTable implements DocumentBuilder, TrackedRows {
  record FakeRow(String id, String routing, int value, long stamp) {}

  private static final Schema SCHEMA =
      SchemaBuilder.struct().field("v", FieldType.LONG.schema()).build();
  private static final int PAGE = 3;

  final NavigableMap<String, FakeRow> rows = new TreeMap<>();
  BooleanSupplier fails = () -> false;

  private final boolean plain;
  private final boolean coarse;

  FakeTable(boolean plain, boolean coarse) {
    this.plain = plain;
    this.coarse = coarse;
  }

  /** What the query returns: each document's JSON under its id and routing. */
  Map<List<String>, String> expected() {
    return rows.values().stream()
        .collect(Collectors.toMap(row -> List.of(row.id(), row.routing()), FakeTable::json));
  }

  @Override
  public Schema schema() {
    return SCHEMA;
  }

  @Override
  public String definition() {
    return "fake";
  }

  @Override
  public Keys keys() {
    return plain ? Keys.ONE_DOCUMENT_EACH : Keys.ANY_DOCUMENTS;
  }

  @Override
  public boolean isKey(String key) {
    return true;
  }

  @Override
  public int batchSize() {
    return PAGE;
  }

  @Override
  public Built build(List<String> keys) throws SQLException {
    call();
    List<String> some = keys.stream().limit(PAGE).toList();
    return new Built(some, some.stream().filter(rows::containsKey).map(this::document).toList());
  }

  @Override
  public Page<Document> documentsAfter(String key) throws SQLException {
    Page<String> keys = keysAfter(key);
    return new Page<>(keys.items().stream().map(this::document).toList(), keys.next());
  }

  @Override
  public Page<String> keysAfter(String key) throws SQLException {
    call();
    return Page.ofKeys(
        rows.tailMap(key == null ? "" : key, false).keySet().stream().limit(PAGE).toList(), PAGE);
  }

  @Override
  public String name() {
    return "t.stamp";
  }

  @Override
  public boolean isPosition(String text) {
    return true;
  }

  @Override
  public boolean isCoarse() {
    return coarse;
  }

  @Override
  public boolean isIndexed() {
    return true;
  }

  @Override
  public List<Change> between(String after, String through, int limit) throws SQLException {
    call();
    return rows.entrySet().stream()
        .map(
            row ->
                new Change(
                    "%012d %s".formatted(row.getValue().stamp(), row.getKey()), row.getKey()))
        .filter(row -> after == null || row.position().compareTo(after) > 0)
        .filter(row -> through == null || row.position().compareTo(through) <= 0)
        .sorted(Comparator.comparing(Change::position))
        .limit(limit)
        .toList();
  }

  @Override
  public String last(String through) throws SQLException {
    return between(null, through, Integer.MAX_VALUE).stream()
        .map(Change::position)
        .reduce(null, (earlier, later) -> later);
  }

  private Document document(String key) {
    FakeRow row = rows.get(key);
    return new Document(key, row.id(), row.routing(), json(row).getBytes(UTF_8));
  }

  private static String json(FakeRow row) {
    return "{\"v\":" + row.value() + "}";
  }

  private void call() throws SQLException {
    if (fails.getAsBoolean()) {
      throw new SQLException("The connection broke", "08S01");
    }
  }
}
