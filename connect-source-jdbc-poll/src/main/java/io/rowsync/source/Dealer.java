package io.rowsync.source;

import io.rowsync.engine.parts.Layout;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Deals a connector's topics out to its tasks, and with more tasks than topics their parts. */
final class Dealer {
  private Dealer() {}

  /** Gives each task its topics, with the partitions of those that have a layout. */
  static List<Map<String, List<Integer>>> deal(
      List<String> topics, Map<String, Layout> layouts, int maxTasks) {
    List<Map<String, List<Integer>>> hands = new ArrayList<>();
    int dealt = 0;
    for (String topic : topics) {
      Layout layout = layouts.get(topic);
      List<Integer> partitions =
          IntStream.range(0, layout == null ? 0 : layout.parts()).boxed().toList();
      List<List<Integer>> portions =
          layout != null && maxTasks > topics.size()
              ? partitions.stream().map(List::of).toList()
              : List.of(partitions);
      for (List<Integer> portion : portions) {
        int task = dealt++ % maxTasks;
        if (task == hands.size()) {
          hands.add(new TreeMap<>());
        }
        hands.get(task).computeIfAbsent(topic, absent -> new ArrayList<>()).addAll(portion);
      }
    }
    return hands;
  }
}
