package io.rowsync.bench.chaos;

import io.rowsync.bench.chaos.Fault.Kind;
import io.rowsync.bench.chaos.Fault.Target;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The rounds of a run. About a third of their faults are data faults. */
record Schedule(List<Round> rounds) {
  /** All but the catalog, where a change that the sink lost stays lost until the end. */
  private static final List<String> WIPED_INDICES =
      Expected.INDICES.stream().filter(index -> !index.equals("catalog")).toList();

  private static final Duration LONGEST_DELAY = Duration.ofSeconds(2);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(1);
  private static final int MOST_DATA_FAULTS = 3;

  static Schedule random(int faults, long seed) {
    var random = new Random(seed);
    var rounds = new ArrayList<Round>();
    var targets = new ArrayList<>(List.of(Target.values()));
    // From decks, so that a run of any length has its share of each.
    Supplier<DataFault.Kind> kinds = deck(List.of(DataFault.Kind.values()), random);
    Supplier<String> indices = deck(WIPED_INDICES, random);
    for (int left = faults; left > 0; ) {
      int size = Math.min(left, 1 + random.nextInt(targets.size()));
      Collections.shuffle(targets, random);
      List<Fault> onServers =
          targets.stream().limit(size).map(target -> fault(target, random)).toList();
      int dataSize = Math.min(left - size, random.nextInt(MOST_DATA_FAULTS + 1));
      List<DataFault> onData =
          Stream.generate(() -> dataFault(kinds.get(), indices, random)).limit(dataSize).toList();
      rounds.add(new Round(onServers, onData));
      left -= size + dataSize;
    }
    return new Schedule(rounds);
  }

  List<Fault> faults() {
    return rounds.stream().flatMap(round -> round.faults().stream()).toList();
  }

  List<DataFault> dataFaults() {
    return rounds.stream().flatMap(round -> round.dataFaults().stream()).toList();
  }

  /** Gives every card once, and then shuffles again. */
  private static <T> Supplier<T> deck(List<T> cards, Random random) {
    var left = new ArrayList<T>();
    return () -> {
      if (left.isEmpty()) {
        left.addAll(cards);
      }
      return left.remove(random.nextInt(left.size()));
    };
  }

  private static DataFault dataFault(DataFault.Kind kind, Supplier<String> indices, Random random) {
    boolean early = random.nextBoolean();
    Duration pause = between(Duration.ZERO, LONGEST_PAUSE, random);
    return kind.hitsAnIndex()
        ? DataFault.onIndex(kind, indices.get(), early, pause)
        : DataFault.onRows(kind, early, pause);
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
