package io.rowsync.cli.reindex;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import io.rowsync.cli.connect.SinkReports;
import io.rowsync.cli.files.ConnectorFile;
import io.rowsync.cli.terminal.Failure;
import io.rowsync.connect.ConnectClient;
import io.rowsync.connect.ServerException;
import io.rowsync.sink.inspect.IndexReport;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** The reindex that {@code deploy} and {@code run} make when a column's type has changed. */
public final class Retyping {
  private final ConnectClient connect;
  private final List<ConnectorFile> sinks;

  /** No change is tried twice, so that one which a reindex does not mend cannot cause a loop. */
  private final Set<String> tried = new HashSet<>();

  public Retyping(ConnectClient connect, List<ConnectorFile> sinks) {
    this.connect = connect;
    this.sinks = sinks;
  }

  /** The indices whose mappings no longer suit their topics, as the sinks have noticed so far. */
  public List<IndexReport> due() {
    return due(reports());
  }

  public static String describe(IndexReport index) {
    return index.retyped().values().stream()
        .map(IndexReport.Retyped::reason)
        .map(Failure::oneLine)
        .distinct()
        .collect(joining(" ", index.index() + ": ", ""));
  }

  /** Tells whether there was anything to do. */
  public boolean reindexWhatIsDue() {
    boolean hasReindexed = false;
    while (true) {
      Map<ConnectorFile, List<IndexReport>> reports = reports();
      Optional<IndexReport> next =
          due(reports).stream().filter(index -> tried.add(signature(index))).findFirst();
      if (next.isEmpty()) {
        return hasReindexed;
      }
      IndexReport index = next.get();
      List<ConnectorFile> writers =
          sinks.stream()
              .filter(
                  sink ->
                      requireNonNull(reports.get(sink)).stream()
                          .anyMatch(one -> one.index().equals(index.index())))
              .toList();
      List<String> topics =
          writers.stream().anyMatch(Scope::mayMergeTopics)
              ? List.of()
              : List.copyOf(index.topics());
      System.out.println(describe(index) + " Reindexing it.");
      try (Reindex reindex = new Reindex(new Scope(writers, topics, List.of()), connect)) {
        reindex.complete(false, false);
      } catch (RuntimeException e) {
        throw Failure.of("Cannot reindex " + index.index() + ". Go on with rowsync reindex", e);
      }
      hasReindexed = true;
    }
  }

  private Map<ConnectorFile, List<IndexReport>> reports() {
    return sinks.stream().collect(toMap(sink -> sink, this::reportsOf));
  }

  private List<IndexReport> reportsOf(ConnectorFile sink) {
    try {
      return SinkReports.of(connect, sink.name(), Set.of(), false);
    } catch (ServerException e) {
      System.err.println(
          "warning: Cannot ask " + sink.name() + " about its mappings: " + Failure.describe(e));
      return List.of();
    }
  }

  private static List<IndexReport> due(Map<ConnectorFile, List<IndexReport>> reports) {
    return reports.values().stream()
        .flatMap(List::stream)
        .filter(index -> !index.retyped().isEmpty())
        .toList();
  }

  private static String signature(IndexReport index) {
    return index.index() + new TreeMap<>(index.retyped());
  }
}
