package io.rowsync.bench.chaos;

import com.fasterxml.jackson.databind.JsonNode;
import io.rowsync.bench.chaos.Fault.Target;
import io.rowsync.stack.StackException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** One run: the rounds of faults under writes, and the comparison at the end. */
final class Trial {
  private static final Duration PATIENCE = Duration.ofMinutes(5);
  private static final Duration MARK_PAUSE = Duration.ofMillis(300);
  private static final Duration COMPARE_PAUSE = Duration.ofSeconds(2);

  private final Cluster cluster;
  private final Shop shop;
  private final Consumer<String> log;

  Trial(Cluster cluster, Shop shop, Consumer<String> log) {
    this.cluster = cluster;
    this.shop = shop;
    this.log = log;
  }

  /** Throws if a task fails, a server ends by itself, or changes stop arriving. */
  Report run(Schedule schedule, long seed, Map<String, String> sourceSettings)
      throws InterruptedException {
    Instant start = Instant.now();
    try (var history = new TaskHistory(cluster, shop.connectors());
        var workload = new Workload(shop::connect, seed)) {
      shop.startConnectors(sourceSettings);
      awaitFlow("the start", history);
      Duration slowestRecovery = Duration.ZERO;
      Map<String, JsonNode> beforeLastRound = Map.of();
      List<List<Fault>> rounds = schedule.rounds();
      for (int round = 1; round <= rounds.size(); round++) {
        if (round == rounds.size()) {
          beforeLastRound = shop.expected();
        }
        log.accept("Round %d of %d: %s".formatted(round, rounds.size(), rounds.get(round - 1)));
        cluster.suffer(rounds.get(round - 1));
        Duration recovery = awaitFlow("round " + round, history);
        slowestRecovery = recovery.compareTo(slowestRecovery) > 0 ? recovery : slowestRecovery;
      }
      Workload.Counts writes = workload.finish();
      log.accept("Writes have stopped");
      Instant stopped = Instant.now();
      boolean unused = await(() -> shop.compare().isEmpty(), COMPARE_PAUSE, history);
      Duration settling = since(stopped);
      // Once more after a pause, in case a late write undoes what was right.
      Thread.sleep(COMPARE_PAUSE.toMillis());
      Differences differences = shop.compare();
      history.requireNoFailure();
      return new Report(
          schedule,
          writes,
          history.starts(),
          history.zombies(),
          new Report.Times(since(start), slowestRecovery, settling),
          unchanged(beforeLastRound, shop.expected()),
          differences);
    }
  }

  /** Proves that the pipeline works, so that the next faults do not hit one that lies idle. */
  private Duration awaitFlow(String after, TaskHistory history) throws InterruptedException {
    Instant start = Instant.now();
    shop.mark(after);
    if (!await(() -> shop.showsMark(after), MARK_PAUSE, history)) {
      throw new StackException(
          "A change made after %s did not arrive within %d minutes: %s"
              .formatted(
                  after,
                  PATIENCE.toMinutes(),
                  shop.connectors().stream().map(cluster.connect()::status).toList()));
    }
    Duration took = since(start);
    log.accept("Changes arrived in every index %d s after %s".formatted(took.toSeconds(), after));
    return took;
  }

  private boolean await(BooleanSupplier condition, Duration pause, TaskHistory history)
      throws InterruptedException {
    Instant deadline = Instant.now().plus(PATIENCE);
    while (Instant.now().isBefore(deadline)) {
      cluster.requireRunning(Target.values());
      history.requireNoFailure();
      if (condition.getAsBoolean()) {
        return true;
      }
      Thread.sleep(pause.toMillis());
    }
    return false;
  }

  private static long unchanged(Map<String, JsonNode> before, Map<String, JsonNode> after) {
    return before.entrySet().stream().filter(after.entrySet()::contains).count();
  }

  private static Duration since(Instant start) {
    return Duration.between(start, Instant.now());
  }
}
