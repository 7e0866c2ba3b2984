package io.rowsync.bench.chaos;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.rowsync.bench.chaos.Fault.Target;
import io.rowsync.connect.ServerException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** One run: the rounds of faults under writes, and the comparison at the end. */
final class Trial {
  private static final Duration MARK_PAUSE = Duration.ofMillis(300);
  private static final Duration AUDIT_PAUSE = Duration.ofSeconds(1);
  private static final Duration COMPARE_PAUSE = Duration.ofSeconds(2);

  private final Cluster cluster;
  private final Shop shop;
  private final Duration patience;
  private final Consumer<String> log;

  Trial(Cluster cluster, Shop shop, Duration patience, Consumer<String> log) {
    this.cluster = cluster;
    this.shop = shop;
    this.patience = patience;
    this.log = log;
  }

  /**
   * Throws if a task fails, a server ends by itself, changes stop arriving, or an audit finds a
   * loss.
   */
  Report run(Schedule schedule, long seed, Map<String, String> sourceSettings, boolean isSplit)
      throws InterruptedException {
    Instant start = Instant.now();
    try (var history = new TaskHistory(cluster, shop.connectors());
        var workload = new Workload(shop::connect, seed)) {
      var splits = new Splits(cluster, shop);
      shop.startConnectors(isSplit ? splits.prepare(sourceSettings) : sourceSettings);
      awaitFlow("the start", history);
      var dataFaults = new DataFaults(schedule, cluster.elasticsearch.client(), shop, seed);
      dataFaults.takeFirstSnapshots();
      // This also puts those snapshots out of date.
      awaitFlow("the first snapshots", history);
      if (isSplit) {
        log.accept("Split over both workers: " + splits.onBothWorkers());
      }
      Duration slowestRecovery = Duration.ZERO;
      Map<String, JsonNode> beforeLastRound = Map.of();
      List<Round> rounds = schedule.rounds();
      for (int round = 1; round <= rounds.size(); round++) {
        requireNoLoss(dataFaults.audit(rounds.get(round - 1)), round, history);
        dataFaults.before(round - 1);
        if (round == rounds.size()) {
          beforeLastRound = shop.expected();
        }
        log.accept("Round %d of %d: %s".formatted(round, rounds.size(), rounds.get(round - 1)));
        if (isSplit) {
          log.accept("tasks.max is now " + splits.changeTasks(round));
        }
        deal(rounds.get(round - 1), dataFaults);
        Duration recovery = awaitFlow("round " + round, history);
        slowestRecovery = recovery.compareTo(slowestRecovery) > 0 ? recovery : slowestRecovery;
      }
      DataFaults.Counts data = dataFaults.finish();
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
          data,
          history.starts(),
          history.zombies(),
          new Report.Times(since(start), slowestRecovery, settling),
          unchanged(beforeLastRound, shop.expected()),
          differences);
    }
  }

  /** Returns when every server is back. */
  private void deal(Round round, DataFaults dataFaults) throws InterruptedException {
    for (DataFault fault : round.dataFaults()) {
      if (fault.early()) {
        dataFaults.deal(fault);
      }
    }
    Map<Target, CompletableFuture<Void>> returns = cluster.suffer(round.faults());
    for (DataFault fault : round.dataFaults()) {
      if (!fault.early()) {
        Optional.ofNullable(returns.get(fault.server())).ifPresent(CompletableFuture::join);
        dataFaults.deal(fault);
      }
    }
    returns.values().forEach(CompletableFuture::join);
  }

  private void requireNoLoss(Audit audit, int round, TaskHistory history)
      throws InterruptedException {
    if (!await(audit::passes, AUDIT_PAUSE, history)) {
      throw new ServerException(
          "Before round %d, %d documents stayed wrong for %d s:%n  %s"
              .formatted(
                  round,
                  audit.suspects().size(),
                  patience.toSeconds(),
                  audit.suspects().stream().limit(Report.EXAMPLES).collect(joining("\n  "))));
    }
  }

  /** Proves that the pipeline works, so that the next faults do not hit one that lies idle. */
  private Duration awaitFlow(String after, TaskHistory history) throws InterruptedException {
    Instant start = Instant.now();
    shop.mark(after);
    if (!await(() -> shop.withoutMark(after).isEmpty(), MARK_PAUSE, history)) {
      throw new ServerException(
          "A change made after %s did not arrive in %s within %d s: %s"
              .formatted(
                  after,
                  shop.withoutMark(after),
                  patience.toSeconds(),
                  shop.connectors().stream().map(cluster.connect()::status).toList()));
    }
    Duration took = since(start);
    log.accept("Changes arrived in every index %d s after %s".formatted(took.toSeconds(), after));
    return took;
  }

  private boolean await(BooleanSupplier condition, Duration pause, TaskHistory history)
      throws InterruptedException {
    Instant deadline = Instant.now().plus(patience);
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
