package io.rowsync.source.simulation;

import static java.util.stream.Collectors.toMap;

import io.rowsync.documents.build.Digester;
import io.rowsync.documents.build.Page;
import io.rowsync.source.simulation.FakeTable.FakeRow;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/**
 * The digests of a fake table. The stamp is not hashed, so a change can be undone without trace.
 */
record FakeDigester(FakeTable table) implements Digester {
  int hash(String key, FakeRow row) {
    return new SplittableRandom(
            (key + " " + row.id() + " " + row.routing()).hashCode() * 1000L
                + (table.hashesValues ? row.value() : 0))
        .nextInt();
  }

  @Override
  public String definition() {
    return "";
  }

  @Override
  public boolean isInline() {
    return table.plain;
  }

  @Override
  public boolean hasIntegerKey() {
    return table.hasIntegerKey;
  }

  @Override
  public int rangeRows() {
    return table.pageRows;
  }

  @Override
  public int spansAtOnce() {
    return 2;
  }

  @Override
  public List<Digest> digests(List<Span> spans, boolean withHashes) throws SQLException {
    table.query(withHashes ? table.buildMillis / 2 : 0);
    return spans.stream()
        .map(table::rowsIn)
        .map(
            rows ->
                new Digest(
                    rows.size(),
                    hasIntegerKey() ? rows.keySet().stream().mapToLong(Long::parseLong).sum() : 0,
                    withHashes
                        ? hashesOf(rows.keySet()).values().stream().mapToInt(hash -> hash).sum()
                        : 0))
        .toList();
  }

  @Override
  public Listing list(Span span, int limit, boolean withHashes) throws SQLException {
    table.query(0);
    Page<String> keys = table.keys(span, limit);
    return new Listing(keys, withHashes ? hashesOf(keys.items()) : Map.of());
  }

  @Override
  public Map<String, Integer> hashes(List<String> keys) throws SQLException {
    table.query(0);
    if (table.hasCostlyHashes) {
      throw new TooCostlyException("Too many rows");
    }
    return hashesOf(keys);
  }

  private Map<String, Integer> hashesOf(Collection<String> keys) {
    return keys.stream()
        .filter(table.rows::containsKey)
        .collect(toMap(key -> key, key -> hash(key, table.rows.get(key))));
  }
}
