package io.rowsync.cli.status;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.rowsync.cli.files.ConnectorFile;
import io.rowsync.source.inspect.DocumentStatus;
import io.rowsync.source.inspect.SourceOffset;
import io.rowsync.source.inspect.Tables;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Finds the tables that a pattern no longer matches, and whose documents searches still find. */
final class DroppedTables {
  private DroppedTables() {}

  /**
   * A row for each.
   *
   * @param synced the names that the source's tasks have now
   */
  static List<Row> of(
      ConnectorFile source,
      Map<String, SourceOffset> offsets,
      Set<String> synced,
      List<SinkProgress> sinks) {
    List<String> includes = list(source, Tables.INCLUDE_KEY);
    List<String> excludes = list(source, Tables.EXCLUDE_KEY);
    Map<String, DocumentStatus> reports = new TreeMap<>();
    offsets.forEach(
        (name, offset) -> offset.status().ifPresent(report -> reports.put(name, report)));
    // In a topic that is still written, the source deletes what no query gives.
    Set<String> written =
        synced.stream()
            .filter(reports::containsKey)
            .map(name -> requireNonNull(reports.get(name)).topic())
            .collect(toSet());
    List<Row> rows = new ArrayList<>();
    reports.forEach(
        (name, report) -> {
          if (!written.contains(report.topic())
              && report.rows() > 0
              && Tables.wouldMatch(includes, excludes, name)
              && sinks.stream().anyMatch(sink -> sink.takes(report.topic()))) {
            String cause =
                "The table %s is gone, and its documents are kept in case it returns. If it will not, list it in %s."
                    .formatted(name, Tables.EXCLUDE_KEY);
            rows.add(
                new Row(
                    source.name(),
                    name,
                    Row.State.DROPPED,
                    report.topic(),
                    report.rows(),
                    null,
                    null,
                    null,
                    cause,
                    List.of()));
          }
        });
    return rows;
  }

  /** A placeholder has its value on the worker, not here. */
  private static List<String> list(ConnectorFile source, String key) {
    return Stream.of(source.raw().config().getOrDefault(key, "").split(",", -1))
        .map(String::strip)
        .filter(entry -> !entry.isEmpty() && !entry.contains("${"))
        .toList();
  }
}
