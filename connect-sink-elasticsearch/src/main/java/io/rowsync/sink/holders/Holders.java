package io.rowsync.sink.holders;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rowsync.sink.write.Write;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The note on one id: the last word of each row that has given it.
 *
 * @param topics those of the live rows
 * @param live how many rows give the id now
 * @param changed in milliseconds
 * @param version of the index's document. It rises with every change, whatever the rows' own.
 * @param routings all that the document has had, with empty text for none
 */
public record Holders(
    String kind,
    String id,
    List<String> topics,
    int live,
    long changed,
    long version,
    List<String> routings,
    List<Row> rows) {

  static final String KIND = "holders";

  /** A row's last record. A deleted row has no JSON, and outranks its own late writes. */
  public record Row(String topic, String key, long version, String routing, @Nullable String json) {
    boolean isSameRow(Row other) {
      return topic.equals(other.topic) && key.equals(other.key);
    }
  }

  static Holders none(String id) {
    return new Holders(KIND, id, List.of(), 0, 0, -1, List.of(), List.of());
  }

  /** This note after a record; the same one if the record is no news. */
  Holders with(Row record, Set<String> retired, long now) {
    boolean isOld =
        rows.stream()
            .anyMatch(
                row ->
                    row.isSameRow(record) && (row.version > record.version || row.equals(record)));
    List<Row> kept =
        rows.stream()
            .filter(row -> row.isSameRow(record) ? isOld : !retired.contains(row.topic))
            .toList();
    if (isOld && kept.size() == rows.size()) {
      return this;
    }
    List<Row> all = isOld ? kept : Stream.concat(kept.stream(), Stream.of(record)).toList();
    List<String> liveTopics = all.stream().filter(row -> row.json != null).map(Row::topic).toList();
    return new Holders(
        KIND,
        id,
        liveTopics,
        liveTopics.size(),
        now,
        Math.max(version + 1, record.version),
        record.json == null && !routings.isEmpty()
            ? routings
            : Stream.concat(routings.stream(), Stream.of(record.routing)).distinct().toList(),
        all);
  }

  /**
   * What makes the index agree with this note. The last write is the document or its delete. Those
   * before it remove other copies, and lose to it where two routings share a shard.
   */
  List<Write> writes(String index) {
    Optional<Row> shown =
        rows.stream().filter(row -> row.json != null).max(Comparator.comparingLong(Row::version));
    String routing = shown.map(Row::routing).orElse(routings.get(0));
    List<Write> writes = new ArrayList<>();
    for (String other : routings) {
      if (!other.equals(routing)) {
        writes.add(Write.of(index, id, other.isEmpty() ? null : other, version - 1, null));
      }
    }
    byte[] json = shown.map(Row::json).map(text -> text.getBytes(UTF_8)).orElse(null);
    writes.add(Write.of(index, id, routing.isEmpty() ? null : routing, version, json));
    return writes;
  }
}
