package io.rowsync.sink.inspect;

import io.rowsync.elasticsearch.Cluster;
import io.rowsync.sink.index.IndexDefinition;
import io.rowsync.sink.index.SideIndex;

/** The aliases and side indices that a sink adds to an index. */
public final class Bookkeeping {
  private Bookkeeping() {}

  public static boolean isSinkAlias(String alias) {
    return alias.contains(IndexDefinition.INFIX);
  }

  /** For an index that has been deleted. */
  public static void deleteSideIndices(Cluster cluster, String index) {
    SideIndex.deleteOrphans(cluster, index, null);
  }
}
