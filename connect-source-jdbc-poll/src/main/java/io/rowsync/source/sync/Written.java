package io.rowsync.source.sync;

import io.rowsync.source.ledger.Topics;
import java.util.ArrayList;
import java.util.List;

/** For each partition of a topic, an offset that a sink which has caught up will have reached. */
final class Written {
  private final List<Long> ends = new ArrayList<>();
  private String topicId = "";

  void acknowledge(int partition, long offset) {
    raise(partition, offset + 1);
  }

  void report(Topics.State state) {
    if (!state.id().equals(topicId)) {
      topicId = state.id();
      ends.clear();
    }
    for (int partition = 0; partition < state.ends().size(); partition++) {
      // The last offset may be a transaction's marker, which no sink reads.
      raise(partition, state.ends().get(partition) - 1);
    }
  }

  List<Long> ends() {
    return List.copyOf(ends);
  }

  private void raise(int partition, long end) {
    while (ends.size() <= partition) {
      ends.add(0L);
    }
    ends.set(partition, Math.max(ends.get(partition), end));
  }
}
