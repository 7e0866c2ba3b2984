package io.rowsync.sink.index;

import io.rowsync.sink.config.SinkConfig;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * An index as one sink writes to it.
 *
 * @param isArbitrated whether an id can pass between rows, so that its holders must be remembered
 * @param retired the topics whose rows no longer count
 */
public record Target(IndexDefinition index, boolean isArbitrated, Set<String> retired) {

  private static final String HOLDERS = "+holders-";

  public static Target of(IndexDefinition index, SinkConfig config) {
    List<Checkpoint> checkpoints = index.checkpoints();
    // A retired topic's rows may be showing in the place of another's.
    boolean isShared =
        topics(checkpoints, Checkpoint.Role.DOCUMENTS).size() > 1
            || checkpoints.stream()
                .anyMatch(
                    one ->
                        one.role() == Checkpoint.Role.RETIRED
                            && one.fill().startsWith(index.epoch() + HOLDERS));
    return new Target(
        index,
        config.placesByValue() || (isShared && !config.upserts()),
        topics(checkpoints, Checkpoint.Role.RETIRED));
  }

  /** What was written under another fill must be written again. */
  public String fill() {
    return index.epoch() + (isArbitrated ? HOLDERS + retired.size() : "");
  }

  private static Set<String> topics(List<Checkpoint> checkpoints, Checkpoint.Role role) {
    return checkpoints.stream()
        .filter(checkpoint -> checkpoint.role() == role)
        .map(Checkpoint::topic)
        .collect(Collectors.toSet());
  }
}
