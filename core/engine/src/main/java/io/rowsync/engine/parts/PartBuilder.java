package io.rowsync.engine.parts;

import static java.util.Objects.requireNonNull;

import io.rowsync.database.Database;
import io.rowsync.database.Sql;
import io.rowsync.documents.build.Digester;
import io.rowsync.documents.build.Document;
import io.rowsync.documents.build.DocumentBuilder;
import io.rowsync.documents.build.KeyFilter;
import io.rowsync.documents.build.Page;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Reads a part's ranges one after the other. Asked for both in order, PostgreSQL would scan all the
 * other parts' rows that lie between them.
 *
 * @param all held to the ranges together
 */
record PartBuilder(Part part, DocumentBuilder all, List<DocumentBuilder> ranges)
    implements DocumentBuilder {
  /**
   * All ranges lie within {@code fromFirst}, by which a scan of the index can start at the first.
   */
  static PartBuilder of(
      Part part, DocumentBuilder whole, KeyFilter fromFirst, List<KeyFilter> ranges) {
    KeyFilter any = key -> Sql.join(" OR ", ranges.stream().map(range -> range.on(key)).toList());
    return new PartBuilder(
        part, whole.within(fromFirst.and(any)), ranges.stream().map(whole::within).toList());
  }

  @Override
  public DocumentBuilder within(KeyFilter other) {
    throw new UnsupportedOperationException("A part is not split again");
  }

  @Override
  public DocumentBuilder digesting() throws SQLException {
    List<DocumentBuilder> digesting = new ArrayList<>();
    for (DocumentBuilder builder : Stream.concat(Stream.of(all), ranges.stream()).toList()) {
      DocumentBuilder next = builder.digesting();
      if (next.digester() == null) {
        return this;
      }
      digesting.add(next);
    }
    return new PartBuilder(part, digesting.get(0), digesting.subList(1, digesting.size()));
  }

  @Override
  public @Nullable Digester digester() {
    Digester ofAll = all.digester();
    return ofAll == null
        ? null
        : new PartDigester(
            part, ofAll, ranges.stream().map(range -> requireNonNull(range.digester())).toList());
  }

  @Override
  public Schema schema() {
    return all.schema();
  }

  @Override
  public String definition() {
    return all.definition();
  }

  @Override
  public Keys keys() {
    return all.keys();
  }

  @Override
  public boolean isKey(String key) {
    return all.isKey(key);
  }

  @Override
  public int batchSize() {
    return all.batchSize();
  }

  /** The database is not asked for keys that are plainly another part's. */
  @Override
  public Built build(List<String> keys) throws SQLException {
    Map<Boolean, List<String>> byPlace =
        keys.stream().collect(Collectors.partitioningBy(part::mayHold));
    List<String> own = requireNonNull(byPlace.get(true));
    Built built = own.isEmpty() ? new Built(own, List.of()) : all.build(own);
    return new Built(
        joined(requireNonNull(byPlace.get(false)), built.keysRead()), built.documents());
  }

  @Override
  public <T> T inSnapshot(Database.Work<T> work) throws SQLException {
    return all.inSnapshot(work);
  }

  @Override
  public Page<Document> documentsAfter(@Nullable String key) throws SQLException {
    Page<Document> page = ranges.get(0).documentsAfter(key);
    for (int i = 1; i < ranges.size() && page.next() == null; i++) {
      page = joined(page, ranges.get(i).documentsAfter(key));
    }
    return page;
  }

  @Override
  public Page<String> keysAfter(@Nullable String key, int limit) throws SQLException {
    Page<String> page = ranges.get(0).keysAfter(key, limit);
    for (int i = 1; i < ranges.size() && page.next() == null; i++) {
      page = joined(page, ranges.get(i).keysAfter(key, limit - page.items().size()));
    }
    return page;
  }

  static <T> Page<T> joined(Page<T> first, Page<T> second) {
    return new Page<>(joined(first.items(), second.items()), second.next());
  }

  private static <T> List<T> joined(List<T> first, List<T> second) {
    return first.isEmpty() ? second : Stream.concat(first.stream(), second.stream()).toList();
  }
}
