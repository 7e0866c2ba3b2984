package io.rowsync.cli.collision;

import io.rowsync.cli.flow.Flow;
import io.rowsync.cli.flow.Flows;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Samples the tables and queries that fill one index, for two rows that give the same id. */
public final class IdCollisions {
  private static final Duration SAMPLING_TIME = Duration.ofSeconds(10);

  private IdCollisions() {}

  /** A line for each index or topic with a collision, of those that the selected flows fill. */
  public static List<String> find(Flows flows, List<Flow> selected) throws InterruptedException {
    Map<Target, List<Flow>> byTarget = new LinkedHashMap<>();
    for (Flow flow : flows.all()) {
      List<Flow> sharing = byTarget.computeIfAbsent(Target.of(flow), target -> new ArrayList<>());
      // Two sinks may write the very same rows.
      if (sharing.stream().noneMatch(other -> other.documents().equals(flow.documents()))) {
        sharing.add(flow);
      }
    }
    Instant deadline = Instant.now().plus(SAMPLING_TIME);
    List<String> found = new ArrayList<>();
    for (Map.Entry<Target, List<Flow>> entry : byTarget.entrySet()) {
      Target target = entry.getKey();
      List<Flow> sharing = entry.getValue();
      if (sharing.size() > 1 && sharing.stream().anyMatch(selected::contains)) {
        new Search(target, sharing.stream().map(flow -> new Rows(flow, target)).toList())
            .run(deadline)
            .ifPresent(collision -> found.add(collision.describe()));
      }
    }
    return found;
  }
}
