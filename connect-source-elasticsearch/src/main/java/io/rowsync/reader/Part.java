package io.rowsync.reader;

import io.rowsync.elasticsearch.search.Search;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One of the searches on one shard: the unit that has an offset. */
record Part(Shard shard, int search) {
  static final String SEQUENCE = "_seq_no";

  private static final String KEY = "part";

  static boolean isPartition(@Nullable Map<String, ?> partition) {
    return partition != null
        && partition.size() == 1
        && partition.get(KEY) instanceof String name
        && name.matches("[^/]+/\\d+/\\d+");
  }

  /** One key, because Connect compares partitions by their JSON and reorders several. */
  Map<String, String> partition() {
    return Map.of(KEY, shard.index() + "/" + shard.number() + "/" + search);
  }

  /**
   * The search still goes to the name that the user gave, so that an alias's filter applies. It
   * reads the primary, since another copy could follow a new state of a document with an old one.
   */
  Search narrow(Search whole) {
    return (shard.mayHideVectors() ? whole.withVectors() : whole)
        .withShard(shard.number(), shard.primaryNode())
        .withFilter(Map.of("term", Map.of("_index", shard.index())))
        .with("seq_no_primary_term", true);
  }

  /** A query for the writes after the first number, up to and including the second. */
  static Map<String, ?> writes(long after, long upTo) {
    return Map.of("range", Map.of(SEQUENCE, Map.of("gt", after, "lte", upTo)));
  }
}
