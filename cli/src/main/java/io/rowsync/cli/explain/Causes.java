package io.rowsync.cli.explain;

import static java.util.stream.Collectors.joining;

import io.rowsync.cli.connect.ConnectOptions;
import io.rowsync.cli.files.ConnectorFiles;
import io.rowsync.cli.flow.Flow;
import io.rowsync.cli.verify.Finding;
import io.rowsync.cli.verify.Finding.Absence;
import io.rowsync.cli.verify.Finding.Verdict;
import io.rowsync.sink.inspect.IndexReport;
import io.rowsync.sink.inspect.IndexReports;
import io.rowsync.source.inspect.FollowedTable;
import io.rowsync.source.inspect.Inspection;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Finds why the index is wrong about an id: first what is certain, and then what is likely. */
final class Causes {
  private static final Duration CLOCK_SKEW = Duration.ofMinutes(1);
  private static final String REPAIR = "rowsync verify --repair mends that.";

  private final Finding finding;
  private final Flow flow;
  private final ConnectorFiles files;
  private final ConnectOptions connect;

  Causes(Finding finding, ConnectorFiles files, ConnectOptions connect) {
    this.finding = finding;
    this.flow = finding.rows().isEmpty() ? finding.flow() : finding.rows().get(0).flow();
    this.files = files;
    this.connect = connect;
  }

  /** One or more sentences each. */
  List<String> find() {
    List<String> causes = new ArrayList<>(ofTheDocument());
    if (!causes.isEmpty()) {
      return causes;
    }
    List<IndexReport> reports =
        IndexReports.of(
            flow.sink().destination().settings(),
            new IndexReport.Request(Set.of(flow.documents().topic()), false));
    for (IndexReport report : reports) {
      report.refused().first().stream()
          .filter(one -> one.id().equals(finding.id()))
          .forEach(one -> causes.add("It was refused, and is set aside: " + one.reason()));
    }
    if (!causes.isEmpty()) {
      return causes;
    }
    Holdups holdups = Holdups.of(flow, files, connect);
    causes.addAll(holdups.obstacles());
    causes.addAll(holdups.delays());
    if (holdups.obstacles().isEmpty()) {
      causes.addAll(ofUnseenChange(holdups.delays().isEmpty()));
    }
    causes.addAll(holdups.unknown());
    for (IndexReport report : reports) {
      if (report.error() != null) {
        causes.add("It is not known whether it was refused: " + report.error());
      } else if (report.refused().count() > report.refused().first().size()) {
        causes.add("It may have been refused: more documents are set aside than can be listed.");
      }
    }
    return causes;
  }

  private List<String> ofTheDocument() {
    if (finding.verdict() == Verdict.CONTESTED) {
      return List.of("These rows overwrite each other. Give them distinct ids.");
    }
    List<String> causes = new ArrayList<>();
    finding.rows().stream()
        .filter(row -> !row.problem().isEmpty())
        .forEach(row -> causes.add("The row is a bad record: " + row.problem()));
    for (Finding.InIndex copy : finding.copies()) {
      if (copy.writtenAt() != null && copy.writtenAt().isAfter(Instant.now().plus(CLOCK_SKEW))) {
        causes.add(
            "The indexed version is ahead of the clock, and outranks the source's writes. Delete the document and run rowsync verify --repair after index.gc_deletes, or run rowsync reindex.");
      }
    }
    return causes;
  }

  /** Nothing stands in a change's way, so it may not have been seen, or there was none. */
  private List<String> ofUnseenChange(boolean isOnlyCause) {
    if (finding.copies().stream().anyMatch(copy -> copy.writtenAt() == null)) {
      return List.of(
          "Its version is not a source's, so another program or a repair wrote it. The source sends only what has changed in the database. "
              + REPAIR);
    }
    Inspection.Following following = flow.source().following(flow.documents());
    List<String> unseen = unseenChanges(following);
    String otherwise =
        "another program has changed the index, which the source cannot see. " + REPAIR;
    if (unseen.isEmpty()) {
      return List.of(
          "The source sees each change to these tables at once. If this one is not under way, "
              + otherwise);
    }
    List<String> causes = new ArrayList<>();
    causes.add(
        flow.source().sweeps()
            ? (isOnlyCause ? "It is probably" : "Or it is")
                + " waiting for the sweep, which alone finds:"
            : "The sweep is off (sweep.time.percent=0), and nothing else finds:");
    unseen.forEach(change -> causes.add("- " + change));
    causes.add(
        flow.source().sweeps()
            ? "If it outlasts a sweep, " + otherwise
            : "Turn the sweep on, or run rowsync verify --repair.");
    return causes;
  }

  private List<String> unseenChanges(Inspection.Following following) {
    List<FollowedTable> tables = following.tables();
    if (tables.equals(List.of(FollowedTable.WHOLE_QUERY))) {
      return List.of("every change. " + String.join(" ", following.blindSpots()));
    }
    List<String> unseen = new ArrayList<>();
    Predicate<String> isSwept = FollowedTable.SWEEP::equals;
    Absence.Kind absence = finding.absence().map(Absence::kind).orElse(null);
    if (absence == Absence.Kind.NO_ROW) {
      add(
          unseen,
          "deletes from ",
          tables,
          table -> table.isMain() && isSwept.test(table.deletes()));
      return unseen;
    }
    boolean mayBeGone = absence == Absence.Kind.NOT_GIVEN;
    boolean mayBeNew = finding.verdict() == Verdict.MISSING;
    add(
        unseen,
        "deletes from ",
        tables,
        table -> (mayBeGone || !table.isMain()) && isSwept.test(table.deletes()));
    add(
        unseen,
        "inserts into ",
        tables,
        table -> (mayBeNew || !table.isMain()) && isSwept.test(table.inserts()));
    add(unseen, "updates of ", tables, table -> isSwept.test(table.updates()));
    add(
        unseen,
        "writes that commit late, or do not raise the tracking column, in ",
        tables,
        FollowedTable::pollsUpdates);
    unseen.addAll(following.blindSpots());
    return unseen;
  }

  private static void add(
      List<String> unseen, String change, List<FollowedTable> tables, Predicate<FollowedTable> is) {
    String names =
        tables.stream().filter(is).map(FollowedTable::table).distinct().collect(joining(", "));
    if (!names.isEmpty()) {
      unseen.add(change + names);
    }
  }
}
