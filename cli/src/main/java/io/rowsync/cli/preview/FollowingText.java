package io.rowsync.cli.preview;

import io.rowsync.cli.terminal.Failure;
import io.rowsync.cli.terminal.TextTable;
import io.rowsync.source.inspect.FollowedTable;
import io.rowsync.source.inspect.Inspection;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A table of what finds each kind of change, with the queries' blind spots below it. */
final class FollowingText {
  private static final List<String> HEADINGS =
      List.of("DOCUMENT", "TABLE", "INSERTS", "UPDATES", "DELETES", "NOTE");

  private FollowingText() {}

  static String of(List<Inspection.Following> documents) {
    List<List<String>> lines = new ArrayList<>(List.of(HEADINGS));
    var below = new StringBuilder();
    for (Inspection.Following document : documents) {
      for (FollowedTable one : document.tables()) {
        lines.add(
            Stream.of(
                    document.name(),
                    one.table(),
                    one.inserts(),
                    one.updates(),
                    one.deletes(),
                    one.remark())
                .map(Failure::oneLine)
                .toList());
      }
      document
          .blindSpots()
          .forEach(
              spot -> below.append(Failure.oneLine(document.name() + ": " + spot)).append('\n'));
    }
    return (TextTable.format(lines) + below).indent(2).stripTrailing();
  }
}
