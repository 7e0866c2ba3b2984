package io.rowsync.reader;

import co.elastic.clients.elasticsearch._types.query_dsl.Query;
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
        .withFilter(Query.of(q -> q.term(term -> term.field("_index").value(shard.index()))))
        .with(s -> s.seqNoPrimaryTerm(true));
  }

  /** A query for the writes after the first number, up to and including the second. */
  static Query writes(long after, long upTo) {
    return Query.of(q -> q.range(r -> r.longNumber(n -> n.field(SEQUENCE).gt(after).lte(upTo))));
  }
}
