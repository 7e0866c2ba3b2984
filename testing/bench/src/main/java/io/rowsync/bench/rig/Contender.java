package io.rowsync.bench.rig;

import io.rowsync.bench.data.Dataset;

/** A tool, set up in one way, that can keep indices equal to a dataset. */
public interface Contender {
  String title();

  /** Creates the indices. Nothing flows until the first load. */
  Sync prepare(Servers servers, Dataset dataset, String name);

  /** Ends any processes of its own, which it keeps warm from one load to the next. */
  default void stop() {}
}
