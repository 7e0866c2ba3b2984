package io.rowsync.bench.scenario;

import io.rowsync.bench.rig.Load;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Repeats of one measurement. */
final class Runs {
  private final List<Load> loads = new ArrayList<>();

  void add(Load load) {
    loads.add(load);
  }

  /** The run of median speed; of two, the slower. */
  Load median() {
    return byRate().get((loads.size() - 1) / 2);
  }

  /** The median rate, and the range if there is one. */
  String rates() {
    List<Load> sorted = byRate();
    String median = Table.rate(median().rate());
    return sorted.size() == 1
        ? median
        : "%s (%s to %s)"
            .formatted(
                median,
                Table.rate(sorted.get(0).rate()),
                Table.rate(sorted.get(sorted.size() - 1).rate()));
  }

  private List<Load> byRate() {
    return loads.stream().sorted(Comparator.comparingDouble(Load::rate)).toList();
  }
}
