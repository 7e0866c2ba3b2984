package io.rowsync.cli.verify;

import io.rowsync.cli.flow.Scope;
import io.rowsync.cli.spill.Spill;
import io.rowsync.cli.verify.Examiner.Look;
import io.rowsync.record.DocumentIds;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Looks at the suspects round after round, until each has come right or is drift. It is drift once
 * the pipeline has written to none of them for a while.
 */
final class Watch implements AutoCloseable {
  private static final int BATCH_IDS = 2000;
  private static final int BATCH_BYTES = 4 << 20;
  private static final long SHORTEST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

  /** After this many writes to a document between looks, the pipeline is plainly at work on it. */
  private static final int BUSY_REWRITES = 3;

  private final Target target;
  private final Examiner examiner;
  private final Report report;
  private final @Nullable Repair repair;
  private final long waitNanos;

  private Spill<Suspect> waiting = new Spill<>(Suspect::read);

  /** Those that must be walked to find every row that gives the id of a waiting suspect. */
  private final Set<Writer> toWalk = new LinkedHashSet<>();

  /** Whether this round may find drift. */
  private boolean isDue;

  /** Those that this round has walked. */
  private List<Writer> walkedWriters = List.of();

  private boolean pipelineMoved;

  Watch(Target target, Duration wait, Report report, @Nullable Repair repair) {
    this.target = target;
    this.examiner = new Examiner(target);
    this.waitNanos = wait.toNanos();
    this.report = report;
    this.repair = repair;
  }

  void add(Suspect suspect) {
    waiting.add(suspect);
    if (suspect.wasExtra) {
      toWalk.addAll(opaqueFor(suspect));
    }
  }

  /** The writers whose rows cannot be found from the suspect's id. */
  private List<Writer> opaqueFor(Suspect suspect) {
    return DocumentIds.looksShortened(suspect.id()) ? target.writers() : target.opaque();
  }

  void run() throws InterruptedException {
    round();
    long quietSince = System.nanoTime();
    if (waiting.size() > 0 && waitNanos > 0) {
      report.waiting(waiting.size(), Duration.ofNanos(waitNanos));
    }
    while (waiting.size() > 0) {
      // Pauses double for as long as nothing happens.
      long quiet = System.nanoTime() - quietSince;
      TimeUnit.NANOSECONDS.sleep(
          Math.max(SHORTEST_PAUSE_NANOS, Math.min(quiet, waitNanos - quiet)));
      isDue = System.nanoTime() - quietSince >= waitNanos;
      round();
      if (pipelineMoved) {
        quietSince = System.nanoTime();
      }
    }
  }

  private void round() throws InterruptedException {
    pipelineMoved = false;
    report.startRound(isDue && repair != null);
    target.index().requireUnchanged();
    try (Spill<Suspect> suspects = waiting;
        Spill<Sighting> walked = new Spill<>(Sighting::read)) {
      walkedWriters = isDue ? List.copyOf(toWalk) : List.of();
      for (Writer writer : walkedWriters) {
        walk(writer, walked);
      }
      waiting = new Spill<>(Suspect::read);
      toWalk.clear();
      List<Suspect> batch = new ArrayList<>();
      long bytes = 0;
      long done = 0;
      for (int part = 0; part < Spill.PARTS; part++) {
        for (Suspect suspect : read(part, suspects, walked)) {
          batch.add(suspect);
          bytes += suspect.bytes;
          if (++done == suspects.size() || batch.size() == BATCH_IDS || bytes >= BATCH_BYTES) {
            settle(batch);
            report.progress(done, suspects.size());
            batch.clear();
            bytes = 0;
          }
        }
      }
    }
  }

  private static void walk(Writer writer, Spill<Sighting> walked) throws InterruptedException {
    Scope.walkAll(
        writer.flow(),
        page -> {
          writer.expect(page).forEach(one -> walked.add(one.sighting(Fingerprint.OF_BYTES::of)));
          return true;
        });
  }

  private Iterable<Suspect> read(int part, Spill<Suspect> suspects, Spill<Sighting> walked) {
    Map<String, Suspect> byId = new HashMap<>();
    suspects.read(part, suspect -> byId.put(suspect.id(), suspect));
    if (!byId.isEmpty()) {
      walked.read(
          part,
          sighting -> {
            Suspect suspect = byId.get(sighting.id());
            if (suspect != null) {
              suspect.add(sighting, !target.isPartial());
            }
          });
    }
    return byId.values();
  }

  private void settle(List<Suspect> batch) {
    List<Look> drift = new ArrayList<>();
    for (Look look : examiner.examine(batch)) {
      if (isDrift(look)) {
        drift.add(look);
      }
    }
    drift.stream().filter(look -> look.suspect().reported == 0).forEach(report::drift);
    if (repair != null && !drift.isEmpty()) {
      repair.attempt(drift).forEach(this::add);
    }
  }

  /** Any other suspect is let go, or kept for the next round. */
  private boolean isDrift(Look look) {
    Suspect suspect = look.suspect();
    boolean wasSeen = suspect.stamp != Suspect.NOT_SEEN;
    boolean wasRewritten = wasSeen && suspect.stamp != look.stamp();
    boolean isRight = look.isComplete() && look.differences().isEmpty();
    suspect.stamp = look.stamp();
    suspect.wasExtra |= look.hasExtra();
    if (wasRewritten && suspect.reported == 0 && waitNanos > 0) {
      pipelineMoved = true;
      isDue = false;
    }
    // A repair that deleted a copy is done only if no row has given the id meanwhile.
    boolean awaitsWalk =
        suspect.wasExtra
            && !walkedWriters.containsAll(opaqueFor(suspect))
            && !(isRight && suspect.repairs == 0);
    if (isRight && !awaitsWalk) {
      report.cameRight(suspect);
    } else if (wasRewritten && ++suspect.rewrites >= BUSY_REWRITES) {
      report.busy(suspect);
    } else if (isDue && wasSeen && !wasRewritten && !awaitsWalk) {
      return true;
    } else {
      add(suspect);
    }
    return false;
  }

  @Override
  public void close() {
    waiting.close();
  }
}
