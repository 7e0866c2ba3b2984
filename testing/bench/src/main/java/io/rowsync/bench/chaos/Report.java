package io.rowsync.bench.chaos;

import io.rowsync.bench.chaos.Fault.Kind;
import io.rowsync.bench.chaos.Fault.Target;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;

/**
 * What a run did and found.
 *
 * @param leftAlone documents that no write has changed since before the last round
 */
record Report(
    Schedule schedule,
    Workload.Counts writes,
    DataFaults.Counts data,
    int taskStarts,
    int zombies,
    Times times,
    long leftAlone,
    Differences differences) {
  static final int EXAMPLES = 10;

  /**
   * @param slowestRecovery the longest wait for a change, once a round's servers were back
   * @param settling from the last write until the indices were equal, or the wait was given up
   */
  record Times(Duration total, Duration slowestRecovery, Duration settling) {}

  /** Gives the command's exit status. */
  int print(PrintWriter out) {
    printFaults(out);
    out.printf(
        """

        %d faults in %d rounds, in %d min %d s. Tasks started %d times and left %d zombies; none failed.
        %d statements, %d late commits, %d rollbacks.
        %d rows were refused and corrected, %d changed their key, %d changed their topic.
        The sink had made the index again before %d of the restores after a delete.
        %d documents were audited before a fault could cover them up.
        Changes arrived after every round, at worst %d s after its servers were back.
        %d documents compared %d s after the last write; %d were unchanged since before the last round.
        """,
        schedule.faults().size() + schedule.dataFaults().size(),
        schedule.rounds().size(),
        times.total().toMinutes(),
        times.total().toSecondsPart(),
        taskStarts,
        zombies,
        writes.statements(),
        writes.lateCommits(),
        writes.rollbacks(),
        data.rows().refused(),
        data.rows().rekeyed(),
        data.rows().moved(),
        data.recreatedFirst(),
        data.audited(),
        times.slowestRecovery().toSeconds(),
        differences.compared(),
        times.settling().toSeconds(),
        leftAlone);
    print(out, "Missing", differences.missing());
    print(out, "Stale", differences.stale());
    print(out, "Extra", differences.extra());
    return differences.isEmpty() ? 0 : 1;
  }

  private static void print(PrintWriter out, String title, List<String> documents) {
    out.printf("%s: %d%n", title, documents.size());
    documents.stream().limit(EXAMPLES).forEach(document -> out.println("  " + document));
  }

  private void printFaults(PrintWriter out) {
    out.printf("%-13s", "");
    for (Kind kind : Kind.values()) {
      out.printf("%15s", kind);
    }
    for (Target target : Target.values()) {
      out.printf("%n%-13s", target);
      for (Kind kind : Kind.values()) {
        out.printf(
            "%15d",
            schedule.faults().stream()
                .filter(fault -> fault.target() == target && fault.kind() == kind)
                .count());
      }
    }
    out.printf("%n%n");
    for (DataFault.Kind kind : DataFault.Kind.values()) {
      out.printf(
          "%-22s%6d%n",
          kind, schedule.dataFaults().stream().filter(fault -> fault.kind() == kind).count());
    }
  }
}
