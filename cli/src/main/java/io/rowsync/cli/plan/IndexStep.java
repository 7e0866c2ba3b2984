package io.rowsync.cli.plan;

import io.rowsync.cli.files.ConnectorFile;
import io.rowsync.cli.files.ConnectorFiles;
import io.rowsync.cli.files.Kind;
import io.rowsync.cli.reindex.DueReindexes;
import io.rowsync.cli.terminal.Failure;
import io.rowsync.sink.inspect.IndexPlanner;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.connect.data.Schema;

/**
 * What is to become of one index.
 *
 * @param obstacle a sentence on what keeps it from being reindexed, if it needs that
 */
record IndexStep(
    ConnectorFile sink,
    String index,
    Map<String, Schema> documents,
    IndexPlanner.Needs needs,
    Optional<String> obstacle) {

  static IndexStep plan(
      IndexPlanner planner,
      ConnectorFiles files,
      ConnectorFile sink,
      String index,
      Map<String, Schema> documents) {
    IndexPlanner.Needs needs = planner.needs(index, documents);
    return new IndexStep(
        sink,
        index,
        documents,
        needs,
        needs.differences().isEmpty()
            ? Optional.empty()
            : DueReindexes.obstacle(planner, index, files.of(Kind.SINK)));
  }

  boolean isReindexed() {
    return !needs.differences().isEmpty() && obstacle.isEmpty();
  }

  List<String> lines() {
    List<String> lines = new ArrayList<>();
    if (!needs.exists()) {
      lines.add("Is created.");
    }
    if (!needs.newFields().isEmpty()) {
      lines.add("Gains " + String.join(", ", needs.newFields()) + ".");
    }
    if (!needs.inPlace().isEmpty()) {
      lines.add("Changes " + String.join(", ", needs.inPlace()) + " in place.");
    }
    lines.addAll(needs.differences());
    if (isReindexed()) {
      lines.add("That takes a reindex, during which searches go on.");
    }
    obstacle.ifPresent(lines::add);
    return lines.stream().map(line -> "Index " + index + ": " + Failure.oneLine(line)).toList();
  }
}
