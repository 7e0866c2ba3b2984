package io.rowsync.cli.run;

import io.rowsync.cli.files.ConnectorFiles;
import io.rowsync.cli.status.Problem;
import io.rowsync.cli.status.Row;
import io.rowsync.cli.status.StatusTable;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What a run that has caught up can say of its indices. */
record Outcome(ConnectorFiles files, List<Row> rows) {

  boolean isRetyped() {
    return has(Problem.Kind.RETYPED);
  }

  boolean isUnreadable() {
    return has(Problem.Kind.UNREADABLE);
  }

  /**
   * Tells whether the indices are complete. Another program's documents do not make them less so.
   */
  boolean print(String summary) {
    List<String> bad = files.all().stream().map(BadRecords::of).flatMap(Optional::stream).toList();
    boolean isComplete =
        bad.isEmpty()
            && Stream.of(
                    Problem.Kind.REFUSED,
                    Problem.Kind.CLASH,
                    Problem.Kind.MISSING,
                    Problem.Kind.UNREADABLE)
                .noneMatch(this::has);
    rows.stream().map(StatusTable::problems).forEach(System.err::print);
    if (isComplete) {
      System.out.println(summary);
    } else {
      System.err.println(("rowsync: The indices are incomplete. " + String.join(" ", bad)).strip());
    }
    return isComplete;
  }

  private boolean has(Problem.Kind kind) {
    return rows.stream()
        .flatMap(row -> row.problems().stream())
        .anyMatch(one -> one.kind() == kind);
  }
}
