package io.rowsync.cli.run;

import static java.util.stream.Collectors.toMap;

import io.rowsync.cli.files.ConnectorFile;
import io.rowsync.cli.files.ConnectorFiles;
import io.rowsync.cli.flow.LocalLook;
import io.rowsync.cli.plan.AppliedFile;
import io.rowsync.cli.plan.Outline;
import io.rowsync.cli.plan.Plan;
import io.rowsync.cli.plan.Target;
import io.rowsync.connect.ConnectorConfig;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The plan of a run, whose worker remembers no config.
 *
 * @param outlines what to remember once it is carried out; empty if that is known already
 */
record RunPlan(Plan plan, AppliedFile applied, List<ConnectorConfig> outlines) {

  /** Files that have not changed since the last run cost no query. */
  static RunPlan of(
      ConnectorFiles files,
      AppliedFile applied,
      Map<String, Set<String>> topicsRead,
      boolean always) {
    List<ConnectorConfig> before =
        applied.of(files.all().stream().map(ConnectorFile::name).toList());
    if (!always && files.all().stream().allMatch(file -> isAmong(before, file))) {
      return new RunPlan(new Plan(files, before, List.of(), sink -> Set.of()), applied, List.of());
    }
    List<Target> targets =
        LocalLook.take(files.all(), "look for changed fields", Target::of)
            .orElseGet(() -> Target.declaredIn(files));
    return new RunPlan(
        new Plan(files, before, targets, sink -> topicsRead.getOrDefault(sink, Set.of())),
        applied,
        files.all().stream().map(file -> Outline.of(file.raw(), topicsOf(file, targets))).toList());
  }

  private static boolean isAmong(List<ConnectorConfig> outlines, ConnectorFile file) {
    return outlines.stream().anyMatch(outline -> Outline.describes(outline, file.raw()));
  }

  private static Map<String, String> topicsOf(ConnectorFile source, List<Target> targets) {
    return targets.stream()
        .filter(target -> target.source().equals(source.name()))
        .collect(toMap(Target::document, Target::topic, (first, same) -> first));
  }

  /** Call once the indices are as the files describe them. Until then, each run plans again. */
  void remember() {
    if (!outlines.isEmpty()) {
      applied.put(outlines);
    }
  }
}
