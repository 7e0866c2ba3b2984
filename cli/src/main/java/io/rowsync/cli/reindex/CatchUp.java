package io.rowsync.cli.reindex;

import io.rowsync.cli.terminal.Failure;
import io.rowsync.cli.terminal.ProgressBar;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.locks.LockSupport;

/** Waits for the copies to come as far as the live sinks. */
record CatchUp(List<Replay> replays) {
  private static final Duration SHORTEST_PAUSE = Duration.ofMillis(50);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(2);
  private static final Duration CLOSE_BEHIND = Duration.ofSeconds(5);
  private static final Duration STANDSTILL = Duration.ofSeconds(15);
  private static final Duration STALL = Duration.ofMinutes(10);
  private static final String ADVICE =
      "Searches still use the old index. Run this again once the cause is gone, or with --abort.";

  /** Returns once something is written, which tells the names of the first new indices. */
  void begin() {
    await(true);
  }

  /** Chases the moving offsets until a round is short, so that the last one is short too. */
  void closeIn() {
    while (await(false).compareTo(CLOSE_BEHIND) > 0) {
      // The live sinks have moved on meanwhile.
    }
  }

  /** Waits a moment, and tells whether a copy has moved on meanwhile. */
  boolean isMoving() {
    List<Offsets> before = replays.stream().map(Replay::position).toList();
    LockSupport.parkNanos(LONGEST_PAUSE.toNanos());
    return !before.equals(replays.stream().map(Replay::position).toList());
  }

  /** For stopped live sinks. */
  void finish() {
    await(false);
  }

  private Duration await(boolean anyProgressWillDo) {
    long start = System.nanoTime();
    List<Offsets> targets = replays.stream().map(Replay::target).toList();
    long total = targets.stream().mapToLong(Offsets::total).sum();
    long first = reached(targets);
    long best = first;
    long moved = start;
    boolean hasWarned = false;
    try (var bar = new ProgressBar("Replaying")) {
      for (long done = first; ; done = reached(targets)) {
        if (done == total || (anyProgressWillDo && done > 0)) {
          return Duration.ofNanos(System.nanoTime() - start);
        }
        replays.forEach(replay -> replay.copy().throwIfFailed(ADVICE));
        if (done > best) {
          best = done;
          moved = System.nanoTime();
        } else if (System.nanoTime() - moved > STALL.toNanos()) {
          throw Failure.of(standstill(targets) + " " + ADVICE);
        } else if (!hasWarned && System.nanoTime() - moved > STANDSTILL.toNanos()) {
          hasWarned = true;
          ProgressBar.printAbove("warning: " + standstill(targets));
        }
        bar.update(done, total);
        Duration elapsed = Duration.ofNanos(System.nanoTime() - start);
        LockSupport.parkNanos(pause(elapsed, done - first, total - done).toNanos());
      }
    }
  }

  /** Connect commits no offset beyond the last record, and does not tell where a topic begins. */
  private String standstill(List<Offsets> targets) {
    Set<String> behind = new TreeSet<>();
    for (int i = 0; i < replays.size(); i++) {
      behind.addAll(targets.get(i).aheadOf(replays.get(i).position()));
    }
    return "The replay stands still. See the worker's log. If retention or compaction has deleted the records that it waits for, run this again and add --emptied %s."
        .formatted(String.join(",", behind));
  }

  /**
   * A third of the time that seems to be left, since each look costs the worker a new Kafka client.
   * It also stays below a quarter of the time so far, which is all there is to go by at first.
   */
  static Duration pause(Duration elapsed, long gained, long left) {
    double share = Math.min(1 / 4.0, left / (3.0 * Math.max(1, gained)));
    long millis = Math.min((long) (elapsed.toMillis() * share), LONGEST_PAUSE.toMillis());
    return Duration.ofMillis(Math.max(millis, SHORTEST_PAUSE.toMillis()));
  }

  private long reached(List<Offsets> targets) {
    long done = 0;
    for (int i = 0; i < replays.size(); i++) {
      done += targets.get(i).atMost(replays.get(i).position()).total();
    }
    return done;
  }
}
