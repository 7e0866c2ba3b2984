package io.rowsync.cli.metrics;

import static java.util.stream.Collectors.joining;

import io.rowsync.cli.status.Row;
import io.rowsync.cli.status.StatusReader;
import io.rowsync.cli.terminal.Failure;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What {@code rowsync status} would find, read ahead so that a probe is answered at once. */
final class HealthCheck implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(HealthCheck.class);
  private static final Duration PAUSE = Duration.ofSeconds(5);
  private static final Duration GOOD_FOR = Duration.ofMinutes(1);

  private record Finding(String problems, long nanos) {}

  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(work -> new Thread(work, "rowsync-health"));
  private volatile @Nullable Finding last;

  void start(StatusReader status) {
    Future<?> unused =
        timer.scheduleWithFixedDelay(
            () -> last = new Finding(check(status), System.nanoTime()),
            0,
            PAUSE.toMillis(),
            TimeUnit.MILLISECONDS);
  }

  /** A line for each, or empty text. Causes can quote rows, so they are left to the command. */
  String problems() {
    Finding found = last;
    if (found == null) {
      return "starting";
    }
    return System.nanoTime() - found.nanos() > GOOD_FOR.toNanos()
        ? "The status takes too long to read."
        : found.problems();
  }

  private static String check(StatusReader status) {
    try {
      List<Row> rows = status.readWithIndices();
      return rows.stream().filter(Row::hasProblem).map(HealthCheck::line).collect(joining("\n"));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return "stopping";
    } catch (RuntimeException e) {
      log.info("Cannot read the status: {}", Failure.describe(e));
      return "The status cannot be read.";
    }
  }

  private static String line(Row row) {
    return Failure.oneLine(
        row.connector()
            + (row.document() == null ? "" : " " + row.document())
            + ": "
            + row.state().name().toLowerCase(Locale.ROOT));
  }

  @Override
  public void close() {
    timer.shutdownNow();
  }
}
