package io.rowsync.bench.chaos;

import io.rowsync.bench.chaos.Fault.Kind;
import io.rowsync.bench.chaos.Fault.Target;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** Rounds of faults. Those of one round hit different servers, and overlap. */
record Schedule(List<List<Fault>> rounds) {
  private static final Duration LONGEST_DELAY = Duration.ofSeconds(2);

  static Schedule random(int faults, long seed) {
    var random = new Random(seed);
    var rounds = new ArrayList<List<Fault>>();
    var targets = new ArrayList<>(List.of(Target.values()));
    for (int left = faults; left > 0; ) {
      int size = Math.min(left, 1 + random.nextInt(targets.size()));
      Collections.shuffle(targets, random);
      rounds.add(targets.stream().limit(size).map(target -> fault(target, random)).toList());
      left -= size;
    }
    return new Schedule(rounds);
  }

  List<Fault> faults() {
    return rounds.stream().flatMap(List::stream).toList();
  }

  private static Fault fault(Target target, Random random) {
    Kind kind = kindAt(random.nextInt(100));
    return new Fault(
        target,
        kind,
        between(Duration.ZERO, LONGEST_DELAY, random),
        between(kind.shortest, kind.longest, random));
  }

  private static Kind kindAt(int percentile) {
    if (percentile < 30) {
      return Kind.KILL;
    }
    if (percentile < 68) {
      return Kind.SHORT_FREEZE;
    }
    return percentile < 98 ? Kind.LONG_FREEZE : Kind.MINUTE_FREEZE;
  }

  private static Duration between(Duration shortest, Duration longest, Random random) {
    return Duration.ofMillis(random.nextLong(shortest.toMillis(), longest.toMillis()));
  }
}
