package io.rowsync.cli.terminal;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;

/** Shows logged warnings as single lines. One that a retry repeats is shown once a minute. */
final class Warnings extends Handler {
  private static final Duration QUIET = Duration.ofMinutes(1);
  private static final int MOST_A_MINUTE = 20;

  private final Map<String, Instant> shownAt = new HashMap<>();

  @Override
  public synchronized void publish(LogRecord entry) {
    if (entry.getLevel().intValue() < Level.WARNING.intValue()) {
      return;
    }
    String line = Failure.oneLine(String.valueOf(entry.getMessage()));
    shownAt.values().removeIf(at -> at.plus(QUIET).isBefore(entry.getInstant()));
    if (shownAt.size() < MOST_A_MINUTE
        && shownAt.putIfAbsent(line.replaceAll("\\d+", ""), entry.getInstant()) == null) {
      ProgressBar.printAbove("warning: " + line);
    }
  }

  @Override
  public void flush() {}

  @Override
  public void close() {}
}
