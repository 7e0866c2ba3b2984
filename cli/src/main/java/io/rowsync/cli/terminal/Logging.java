package io.rowsync.cli.terminal;

import java.nio.file.Path;
import java.util.logging.LogManager;

/** Keeps the libraries quiet. These settings count only until the first logger is made. */
public final class Logging {
  private static final String SIMPLE = "org.slf4j.simpleLogger.";

  private static boolean verbose;

  private Logging() {}

  public static void start(boolean showLogs) {
    verbose = showLogs;
    System.setProperty("slf4j.internal.verbosity", "error");
    System.setProperty(SIMPLE + "showDateTime", "true");
    System.setProperty(SIMPLE + "dateTimeFormat", "yyyy-MM-dd HH:mm:ss.SSS");
    if (verbose) {
      showWarnings();
    } else {
      System.setProperty(SIMPLE + "defaultLogLevel", "off");
      LogManager.getLogManager().reset();
    }
  }

  /** Writes the logs to a file, unless the user has asked to see them. */
  public static void keepIn(Path file) {
    if (!verbose) {
      showWarnings();
      System.setProperty(SIMPLE + "logFile", file.toString());
    }
  }

  private static void showWarnings() {
    System.setProperty(SIMPLE + "defaultLogLevel", "warn");
    System.setProperty(SIMPLE + "log.io.rowsync", "info");
  }
}
