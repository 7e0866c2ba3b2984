package io.rowsync.sink.index;

import io.rowsync.elasticsearch.Cluster;
import io.rowsync.elasticsearch.Reply;
import io.rowsync.elasticsearch.Verdict;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What the cluster makes of a declaration, learnt from an empty index that is deleted at once. That
 * takes only the sink's own privileges, and gets the templates that a reindex would.
 *
 * @param index null if the cluster refuses the declaration
 */
record TrialIndex(@Nullable IndexDefinition index, String refusal) {
  static final String INFIX = "-trial-";

  static TrialIndex of(Cluster cluster, String name, NewIndex wanted) {
    String trial = name + INFIX + UUID.randomUUID().toString().substring(0, 8);
    try {
      Reply created = wanted.create(cluster, trial);
      if (created.verdict() == Verdict.BAD_RECORD) {
        return new TrialIndex(null, created.describe().replace(trial, name));
      }
      created.require("create the trial index '" + trial + "'");
      return new TrialIndex(IndexDefinition.require(cluster, trial), "");
    } finally {
      Reply unused = cluster.indices().delete(trial);
    }
  }
}
