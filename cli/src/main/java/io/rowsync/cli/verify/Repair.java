package io.rowsync.cli.verify;

import io.rowsync.cli.verify.Examiner.Look;
import io.rowsync.elasticsearch.Verdict;
import io.rowsync.sink.inspect.VersionedWriter.Change;
import io.rowsync.sink.inspect.VersionedWriter.Outcome;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;

/**
 * Mends drift under the version that the index had before the row was read, and never makes one up.
 * So a repair loses to any write or delete since, and the source's next write outranks it. A
 * missing document is written under 0, or else under the version of the delete that 0 has lost to.
 */
final class Repair {
  private static final int MOST_ATTEMPTS = 5;

  /** The source's versions are its clock in microseconds, which may be somewhat ahead of ours. */
  private static final Duration CLOCK_SKEW = Duration.ofHours(1);

  private final Index index;
  private final Report report;
  private final boolean knowsAllSources;

  Repair(Index index, Report report, boolean knowsAllSources) {
    this.knowsAllSources = knowsAllSources;
    this.index = index;
    this.report = report;
  }

  /** Returns the suspects to look at again, since only a look tells that a repair has held. */
  List<Suspect> attempt(List<Look> drift) {
    List<Look> tried = new ArrayList<>();
    List<Change> changes = new ArrayList<>();
    for (Look look : drift) {
      Optional<String> obstacle = obstacle(look);
      if (obstacle.isPresent()) {
        report.unrepaired(look.suspect(), obstacle.get());
      } else {
        tried.add(look);
        look.differences()
            .forEach(one -> changes.add(new Change(one.repair(), version(look, one))));
      }
    }
    if (tried.isEmpty()) {
      return List.of();
    }
    Iterator<Outcome> outcomes = index.write(changes).iterator();
    List<Suspect> again = new ArrayList<>();
    for (Look look : tried) {
      Optional<String> refusal = note(look, outcomes);
      if (refusal.isPresent()) {
        report.unrepaired(look.suspect(), refusal.get());
      } else {
        again.add(look.suspect());
      }
    }
    return again;
  }

  /** Takes one outcome for each difference, and returns the reason if there is no use going on. */
  private static Optional<String> note(Look look, Iterator<Outcome> outcomes) {
    Suspect suspect = look.suspect();
    suspect.repairs++;
    Optional<String> refusal = Optional.empty();
    for (Difference difference : look.differences()) {
      Outcome outcome = outcomes.next();
      if (outcome.verdict() == Verdict.OK) {
        suspect.stamp = Suspect.NOT_SEEN;
      } else if (outcome.verdict() == Verdict.BAD_RECORD || suspect.repairs == MOST_ATTEMPTS) {
        refusal = Optional.of("Elasticsearch refused it: " + outcome.reason());
      } else if (difference.version().isEmpty()) {
        suspect.deletedAt = Math.max(suspect.deletedAt, outcome.higherVersion());
      }
    }
    return refusal;
  }

  private Optional<String> obstacle(Look look) {
    if (look.doubt().isPresent() && !knowsAllSources) {
      return Optional.of(
          "It may be another source's or program's: %s. Give any such source's file too, or --no-other-sources to delete it."
              .formatted(look.doubt().get()));
    }
    if (look.suspect().repairs == MOST_ATTEMPTS) {
      return Optional.of("Its row keeps changing, and the pipeline does not follow.");
    }
    long latest = ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now().plus(CLOCK_SKEW));
    for (Difference difference : look.differences()) {
      if (!difference.problem().isEmpty()) {
        return Optional.of("It is a bad record: " + difference.problem());
      }
      if (!difference.repair().isDelete() && version(look, difference) > latest) {
        return Optional.of(
            "Its version, %d, is ahead of the clock and outranks the source's writes. Delete it and repair again after index.gc_deletes, or run rowsync reindex."
                .formatted(version(look, difference)));
      }
    }
    return Optional.empty();
  }

  private static long version(Look look, Difference difference) {
    return difference.version().orElse(look.suspect().deletedAt);
  }
}
