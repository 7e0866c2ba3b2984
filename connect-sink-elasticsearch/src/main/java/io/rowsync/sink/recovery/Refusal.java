package io.rowsync.sink.recovery;

import static java.util.Objects.requireNonNull;

import co.elastic.clients.elasticsearch._types.FieldValue;
import co.elastic.clients.elasticsearch._types.query_dsl.Query;
import com.fasterxml.jackson.databind.JsonNode;
import io.rowsync.elasticsearch.Queries;
import io.rowsync.record.DocumentIds;
import io.rowsync.record.KeyText;
import io.rowsync.sink.index.SideIndex;
import io.rowsync.sink.write.Origin;
import io.rowsync.sink.write.Write;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * The note on a document that is set aside. Its record stays in the topic, and is read from there
 * for each new attempt.
 *
 * @param topics the one that holds the record
 * @param key as in {@link Origin#key}; empty for the note that says that there are more
 */
public record Refusal(
    String kind,
    List<String> topics,
    int partition,
    long offset,
    String key,
    long version,
    String id,
    String reason) {

  private static final String KIND = "refusal";
  private static final int MAX_REASON_CHARS = 1000;
  private static final int PAGE = 5000;

  /**
   * Some of an index's refusals.
   *
   * @param count of all
   */
  public record Listing(long count, List<Refusal> first) {}

  static Refusal of(Write write, Origin origin, String reason) {
    return new Refusal(
        KIND,
        List.of(write.partition().topic()),
        write.partition().partition(),
        write.offset(),
        origin.key(),
        origin.version(),
        write.id(),
        reason.substring(0, Math.min(reason.length(), MAX_REASON_CHARS)));
  }

  /** Stands for documents that are not followed one by one, so nothing clears it. */
  static Refusal ofUnlisted(TopicPartition partition) {
    return new Refusal(
        KIND,
        List.of(partition.topic()),
        partition.partition(),
        Cursor.UNKNOWN,
        "",
        Long.MAX_VALUE,
        "...",
        "More were refused than the sink keeps track of. Run rowsync reindex once the cause is gone.");
  }

  static String noteId(TopicPartition partition, String key) {
    return DocumentIds.fitting(KeyText.of(List.of("r", partition.toString(), key)));
  }

  public static Listing list(SideIndex side, Collection<String> topics, int most) {
    return page(side, isOf(topics), most, null);
  }

  static List<Refusal> all(SideIndex side, TopicPartition partition) {
    Query query =
        Queries.allOf(
            isOf(List.of(partition.topic())),
            SideIndex.isOneOf("partition", List.of(partition.partition())));
    List<Refusal> all = new ArrayList<>();
    for (Long after = null; ; after = all.get(all.size() - 1).offset()) {
      List<Refusal> page = page(side, query, PAGE, after).first();
      all.addAll(page);
      if (page.size() < PAGE) {
        return all;
      }
    }
  }

  private static Query isOf(Collection<String> topics) {
    return Queries.allOf(
        SideIndex.isOneOf("kind", List.of(KIND)), SideIndex.isOneOf("topics", topics));
  }

  private static Listing page(SideIndex side, Query query, int size, @Nullable Long after) {
    JsonNode hits =
        side.search(
            s -> {
              s.query(query).size(size).sort(Queries.ascending(SideIndex.NOTE + ".offset"));
              return after == null ? s : s.searchAfter(FieldValue.of(after.longValue()));
            });
    return new Listing(
        hits.at("/total/value").asLong(),
        hits.path("hits")
            .valueStream()
            .map(hit -> requireNonNull(SideIndex.note(hit, Refusal.class)))
            .toList());
  }
}
