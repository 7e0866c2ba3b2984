package io.rowsync.engine.sync;

import io.rowsync.engine.topics.Topics;
import java.util.ArrayList;
import java.util.List;

/** For each partition of a topic, the offsets between which a sink that has caught up stands. */
final class Written {
  private final List<Long> toReach = new ArrayList<>();
  private final List<Long> ends = new ArrayList<>();
  private String topicId = "";

  void acknowledge(int partition, long offset) {
    raise(toReach, partition, offset + 1);
    raise(ends, partition, offset + 1);
  }

  void report(Topics.State state) {
    if (!state.id().equals(topicId)) {
      topicId = state.id();
      toReach.clear();
      ends.clear();
    }
    for (int partition = 0; partition < state.ends().size(); partition++) {
      // The last offset may be a transaction's marker, which no sink reads.
      raise(toReach, partition, state.ends().get(partition) - 1);
      raise(ends, partition, state.ends().get(partition));
    }
  }

  List<Long> toReach() {
    return List.copyOf(toReach);
  }

  List<Long> ends() {
    return List.copyOf(ends);
  }

  private static void raise(List<Long> offsets, int partition, long offset) {
    while (offsets.size() <= partition) {
      offsets.add(0L);
    }
    offsets.set(partition, Math.max(offsets.get(partition), offset));
  }
}
