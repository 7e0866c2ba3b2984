package io.rowsync.cli.status;

import io.rowsync.sink.inspect.IndexReport;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Words a sink's reports. */
final class IndexProblems {
  private IndexProblems() {}

  /** All but a wrong count, which takes the sources to tell. */
  static List<Problem> of(IndexReport report) {
    List<Problem> problems = new ArrayList<>();
    String index = report.index();
    if (report.error() != null) {
      problems.add(new Problem(Problem.Kind.UNREADABLE, index, null, 0, report.error()));
    }
    report
        .refused()
        .first()
        .forEach(
            one ->
                problems.add(new Problem(Problem.Kind.REFUSED, index, one.id(), 1, one.reason())));
    long unlisted = report.refused().count() - report.refused().first().size();
    if (unlisted > 0) {
      problems.add(
          new Problem(
              Problem.Kind.REFUSED,
              index,
              null,
              unlisted,
              text("%,d more documents are set aside.", unlisted)));
    }
    long clashes = report.clashes().count();
    if (clashes > 0) {
      String examples = String.join(" ", report.clashes().examples());
      String total =
          clashes > report.clashes().examples().size()
              ? text(" So are %,d ids in all.", clashes)
              : "";
      problems.add(
          new Problem(
              Problem.Kind.CLASH,
              index,
              null,
              clashes,
              examples + total + " " + IndexReport.Clashes.ADVICE));
    }
    report
        .retyped()
        .values()
        .forEach(
            one ->
                problems.add(
                    new Problem(
                        Problem.Kind.RETYPED,
                        index,
                        null,
                        0,
                        one.reason() + " Run rowsync reindex.")));
    return problems;
  }

  static Problem ofCount(String index, long held, long sent) {
    boolean isShort = held < sent;
    return new Problem(
        isShort ? Problem.Kind.MISSING : Problem.Kind.EXTRA,
        index,
        null,
        Math.abs(held - sent),
        text("It holds %,d documents, ", held)
            + text(isShort ? "%,d fewer" : "%,d more", Math.abs(held - sent))
            + text(" than the %,d that were sent. rowsync verify lists them.", sent));
  }

  private static String text(String format, long number) {
    return String.format(Locale.ROOT, format, number);
  }
}
