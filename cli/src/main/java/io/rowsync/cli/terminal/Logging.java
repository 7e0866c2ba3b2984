package io.rowsync.cli.terminal;

import io.rowsync.plugin.Secrets;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.logging.ConsoleHandler;
import java.util.logging.FileHandler;
import java.util.logging.Formatter;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogManager;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/** Keeps the libraries quiet, unless their logs are asked for. */
public final class Logging {
  private static final int FILE_BYTES = 10 << 20;
  private static final Logger ROOT = Logger.getLogger("");
  private static final Logger OURS = Logger.getLogger("io.rowsync");

  private static boolean verbose;

  private Logging() {}

  public static void start(boolean showLogs) {
    verbose = showLogs;
    LogManager.getLogManager().reset();
    ROOT.setLevel(Level.OFF);
    if (verbose) {
      logTo(new ConsoleHandler());
    }
  }

  /** For a command that runs the connectors: their logs are kept, and their warnings shown. */
  public static void keepIn(Path file) throws IOException {
    var handler = new FileHandler(file.toString().replace("%", "%%"), FILE_BYTES, 2, true);
    handler.setEncoding("UTF-8");
    logTo(handler);
    if (!verbose) {
      OURS.addHandler(new Warnings());
    }
  }

  private static void logTo(Handler handler) {
    ROOT.setLevel(Level.WARNING);
    OURS.setLevel(Level.INFO);
    handler.setFormatter(new Lines());
    ROOT.addHandler(handler);
  }

  private static final class Lines extends Formatter {
    @Override
    public String format(LogRecord entry) {
      return String.format(
          Locale.ROOT,
          "%s %s %s: %s%n%s",
          entry.getInstant(),
          entry.getLevel(),
          entry.getLoggerName(),
          Secrets.redact(String.valueOf(formatMessage(entry))),
          entry.getThrown() == null ? "" : Failure.stackTrace(entry.getThrown()));
    }
  }
}
