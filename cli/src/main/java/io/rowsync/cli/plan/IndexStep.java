package io.rowsync.cli.plan;

import io.rowsync.cli.files.ConnectorFile;
import io.rowsync.cli.reindex.DueReindexes;
import io.rowsync.cli.terminal.Failure;
import io.rowsync.sink.inspect.IndexPlanner;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.Schema;

/**
 * What is to become of one index.
 *
 * @param madeElsewhere what keeps it from being reindexed, if it needs that
 */
record IndexStep(
    ConnectorFile sink,
    String index,
    Map<String, Schema> documents,
    IndexPlanner.Needs needs,
    List<String> madeElsewhere) {

  static IndexStep plan(
      IndexPlanner planner, ConnectorFile sink, String index, Map<String, Schema> documents) {
    IndexPlanner.Needs needs = planner.needs(index, documents);
    return new IndexStep(
        sink,
        index,
        documents,
        needs,
        needs.differences().isEmpty() ? List.of() : planner.madeElsewhere(index));
  }

  boolean isReindexed() {
    return !needs.differences().isEmpty() && madeElsewhere.isEmpty();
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
    } else if (!madeElsewhere.isEmpty()) {
      lines.add(DueReindexes.whyLeftAlone(madeElsewhere));
    }
    return lines.stream().map(line -> "Index " + index + ": " + Failure.oneLine(line)).toList();
  }
}
