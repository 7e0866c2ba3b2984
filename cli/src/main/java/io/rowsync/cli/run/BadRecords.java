package io.rowsync.cli.run;

import io.rowsync.cli.files.ConnectorFile;
import io.rowsync.cli.files.Kind;
import io.rowsync.cli.terminal.Failure;
import java.util.Locale;
import java.util.Optional;
import javax.management.JMException;

/** Tells of the records that a connector has passed over in this run, as its file allows. */
final class BadRecords {
  private BadRecords() {}

  /** A sentence, if there were any. */
  static Optional<String> of(ConnectorFile file) {
    long count = count(file);
    if (count == 0) {
      return Optional.empty();
    }
    String queue = file.resolved("errors.deadletterqueue.topic.name").strip();
    boolean isQueued = file.kind() == Kind.SINK && !queue.isEmpty();
    return Optional.of(
        String.format(
            Locale.ROOT,
            "%s %s %,d bad record%s%s.",
            file,
            isQueued ? "sent" : "dropped",
            count,
            count == 1 ? "" : "s",
            isQueued ? " to the dead-letter topic " + queue : ""));
  }

  /**
   * The sink counts what it has not set aside, and Connect what a transform or converter refuses.
   */
  private static long count(ConnectorFile file) {
    var metrics = new TaskMetrics(file.name());
    try {
      return metrics.sum("io.rowsync:type=sink,*", "records-dropped-total")
          + metrics.sum("kafka.connect:type=task-error-metrics,*", "total-records-skipped");
    } catch (JMException e) {
      throw Failure.of("Cannot count the bad records of " + file, e);
    }
  }
}
