package io.rowsync.cli.status;

import static java.util.Objects.requireNonNullElse;

import io.rowsync.cli.terminal.Failure;
import io.rowsync.cli.terminal.TextTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The rows as a table, with each cause once below it. */
public final class StatusTable {
  private static final int REFUSALS_SHOWN = 20;
  private static final String NONE = "-";
  private static final List<String> HEADINGS =
      List.of("CONNECTOR", "DOCUMENT", "STATE", "ROWS", "BEHIND", "WAITING");

  private StatusTable() {}

  static String format(List<Row> rows) {
    if (rows.isEmpty()) {
      return "There are no Rowsync connectors.\n";
    }
    var lines = new ArrayList<>(List.of(HEADINGS));
    rows.forEach(row -> lines.add(cells(row)));
    var text = new StringBuilder(TextTable.format(lines));
    rows.stream()
        .filter(row -> row.cause() != null)
        .map(row -> "\n" + Failure.oneLine(row.connector() + ": " + row.cause()) + "\n")
        .distinct()
        .forEach(text::append);
    rows.stream()
        .map(StatusTable::problems)
        .filter(own -> !own.isEmpty())
        .forEach(own -> text.append('\n').append(own));
    return text.toString();
  }

  /** A line for each of a sink's problems, but only for the first of many refused documents. */
  public static String problems(Row row) {
    StringBuilder text = new StringBuilder();
    long refused = 0;
    for (Problem problem : row.problems()) {
      boolean isRefusal = problem.kind() == Problem.Kind.REFUSED;
      refused += isRefusal ? problem.count() : 0;
      if (!isRefusal || refused <= REFUSALS_SHOWN) {
        text.append(Failure.oneLine(row.connector())).append(": ").append(problem).append('\n');
      }
    }
    if (refused > REFUSALS_SHOWN) {
      text.append(
          "%s: %s documents are set aside in all. rowsync status --json lists more.\n"
              .formatted(Failure.oneLine(row.connector()), number(refused)));
    }
    return text.toString();
  }

  private static List<String> cells(Row row) {
    return List.of(
        Failure.oneLine(row.connector()),
        Failure.oneLine(requireNonNullElse(row.document(), NONE)),
        row.state().label(),
        progress(row.rows(), row.estimatedRows()),
        row.behindSeconds() == null ? NONE : number(row.behindSeconds()) + " s",
        number(row.waitingRecords()));
  }

  private static String progress(@Nullable Long rows, @Nullable Long estimate) {
    if (rows == null || estimate == null || estimate <= rows) {
      return number(rows);
    }
    return number(rows) + " of about " + number(estimate) + " (" + rows * 100 / estimate + "%)";
  }

  private static String number(@Nullable Long value) {
    return value == null ? NONE : String.format(Locale.ROOT, "%,d", value);
  }
}
