package io.rowsync.cli.status;

import static java.util.stream.Collectors.toSet;

import io.rowsync.cli.connect.SinkReports;
import io.rowsync.cli.files.ConnectorFile;
import io.rowsync.cli.terminal.Failure;
import io.rowsync.connect.ConnectClient;
import io.rowsync.connect.ServerException;
import io.rowsync.sink.inspect.IndexReport;
import io.rowsync.source.inspect.DocumentStatus;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One look at what the sinks say of their indices, beside what the sources say they have sent. */
final class IndexAudit {
  /** These pass on every record. Any other transform may be meant to drop some. */
  private static final Pattern KEEPS_RECORDS =
      Pattern.compile(
          "io\\.rowsync\\..*|org\\.apache\\.kafka\\.connect\\.transforms\\.(?!Filter).*");

  private final List<Sent> sent;
  private final List<SinkProgress> sinks;
  private final Map<String, List<Problem>> problems = new HashMap<>();

  /** A wrong count, and all that it was worked out from. */
  private record Miscount(String sink, Problem problem, List<DocumentStatus> reports) {}

  private final Set<Miscount> miscounts = new LinkedHashSet<>();

  /** The last report of one table or query. */
  record Sent(ConnectorFile source, DocumentStatus report) {}

  IndexAudit(ConnectClient client, List<Sent> sent, List<SinkProgress> sinks, boolean refreshes) {
    this.sent = sent;
    this.sinks = sinks;
    for (SinkProgress sink : sinks) {
      List<Problem> own = new ArrayList<>();
      problems.put(sink.name(), own);
      Set<String> topics =
          sent.stream().map(one -> one.report().topic()).filter(sink::takes).collect(toSet());
      try {
        for (IndexReport report : SinkReports.of(client, sink.name(), topics, refreshes)) {
          List<Problem> found = IndexProblems.of(report);
          own.addAll(found);
          if (found.stream().noneMatch(Problem::spoilsTheIndex)) {
            count(sink, report);
          }
        }
      } catch (ServerException e) {
        own.add(
            new Problem(
                Problem.Kind.UNREADABLE,
                "",
                null,
                0,
                "Its indices were not checked: " + Failure.describe(e)));
      }
    }
  }

  boolean hasMiscounts() {
    return !miscounts.isEmpty();
  }

  /** A count is wrong only if an earlier look found the same, since neither side stands still. */
  List<Problem> problemsOf(String sink, IndexAudit earlier) {
    Stream<Problem> counts =
        miscounts.stream()
            .filter(one -> one.sink().equals(sink) && earlier.miscounts.contains(one))
            .map(Miscount::problem);
    return Stream.concat(problems.getOrDefault(sink, List.of()).stream(), counts).toList();
  }

  private void count(SinkProgress sink, IndexReport index) {
    List<Sent> own =
        sent.stream().filter(one -> index.topics().contains(one.report().topic())).toList();
    List<DocumentStatus> reports = own.stream().map(Sent::report).toList();
    long expected = reports.stream().mapToLong(DocumentStatus::rows).sum();
    Long held = index.documents();
    if (held != null
        && held != expected
        && reports.stream().map(DocumentStatus::topic).collect(toSet()).equals(index.topics())
        && own.stream().allMatch(this::isAtRest)) {
      miscounts.add(
          new Miscount(sink.name(), IndexProblems.ofCount(index.index(), held, expected), reports));
    }
  }

  private boolean isAtRest(Sent one) {
    DocumentStatus report = one.report();
    return report.isFollowing()
        && keepsRecords(one.source())
        && sinks.stream()
            .filter(sink -> sink.takes(report.topic()))
            .allMatch(sink -> keepsRecords(sink.file()) && sink.standsAt(report));
  }

  private static boolean keepsRecords(ConnectorFile connector) {
    return connector.raw().config().entrySet().stream()
        .filter(setting -> setting.getKey().matches("transforms\\.[^.]+\\.type"))
        .allMatch(setting -> KEEPS_RECORDS.matcher(setting.getValue().strip()).matches());
  }
}
