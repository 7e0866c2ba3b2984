package io.rowsync.cli.collision;

import io.rowsync.cli.collision.Rows.Row;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Looks for a collision in one target. Each round samples a page of every table or query, and looks
 * its ids up in the others, so that a small table is checked whole against a huge one.
 */
final class Search {
  private static final int MOST_LOOKUPS_PER_ROUND = 10_000;
  private static final int MOST_SUSPECTS = 100;
  private static final int REREADS = 10;
  private static final Duration BETWEEN_REREADS = Duration.ofMillis(100);
  private static final Duration LONGEST_REREADING = Duration.ofSeconds(5);

  private final Target target;
  private final List<Rows> origins;
  private final Map<String, Row> byId = new HashMap<>();
  private final Set<Collision> suspects = new LinkedHashSet<>();

  Search(Target target, List<Rows> origins) {
    this.target = target;
    this.origins = origins;
  }

  /** Past the deadline, only the first pages are compared. */
  Optional<Collision> run(Instant deadline) throws InterruptedException {
    do {
      List<Row> sampled = new ArrayList<>();
      origins.stream().filter(Rows::canSampleMore).forEach(rows -> sampled.addAll(rows.sample()));
      sampled.forEach(this::note);
      for (Rows rows : origins) {
        if (suspects.isEmpty() && !rows.isSampledWhole() && Instant.now().isBefore(deadline)) {
          rows.keyedLike(idsOfOthers(rows, sampled)).forEach(this::note);
        }
      }
      dropMovingRows();
    } while (suspects.isEmpty()
        && origins.stream().anyMatch(Rows::canSampleMore)
        && Instant.now().isBefore(deadline));
    return suspects.stream().findFirst();
  }

  private void note(Row row) {
    Row earlier = byId.putIfAbsent(row.id(), row);
    if (earlier != null
        && !earlier.origin().equals(row.origin())
        && suspects.size() < MOST_SUSPECTS) {
      suspects.add(new Collision(target, earlier, row));
    }
  }

  private static List<String> idsOfOthers(Rows rows, List<Row> sampled) {
    List<Row> others = sampled.stream().filter(row -> !row.origin().equals(rows)).toList();
    int step = 1 + others.size() / MOST_LOOKUPS_PER_ROUND;
    return Stream.iterate(0, i -> i < others.size(), i -> i + step)
        .map(i -> others.get(i).id())
        .toList();
  }

  /**
   * No snapshot spans two databases, and a row may be copied before it is deleted. So two rows
   * collide only if both are there each time they are read, for a second or more.
   */
  private void dropMovingRows() throws InterruptedException {
    Instant end = Instant.now().plus(LONGEST_REREADING);
    for (int i = 0; i < REREADS && !suspects.isEmpty() && Instant.now().isBefore(end); i++) {
      Thread.sleep(BETWEEN_REREADS.toMillis());
      Set<Row> live = new HashSet<>();
      origins.forEach(rows -> live.addAll(rows.withKeys(suspectKeys(rows))));
      suspects.removeIf(pair -> !live.contains(pair.first()) || !live.contains(pair.second()));
    }
  }

  private List<String> suspectKeys(Rows rows) {
    return suspects.stream()
        .flatMap(pair -> Stream.of(pair.first(), pair.second()))
        .filter(row -> row.origin().equals(rows))
        .map(Row::key)
        .distinct()
        .toList();
  }
}
