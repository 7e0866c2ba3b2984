package io.rowsync.cli.terminal;

import java.time.Duration;
import java.util.Locale;

/**
 * Progress on standard error: a bar that is redrawn on a terminal, and elsewhere a line now and
 * then. Any thread may report to it, as often as it likes.
 */
public final class ProgressBar implements AutoCloseable {
  /** Set by the launcher, because Java cannot tell where standard error goes. */
  public static final boolean ON_TERMINAL = Boolean.getBoolean("rowsync.terminal");

  private static final Duration INTERVAL = Duration.ofMillis(ON_TERMINAL ? 100 : 10_000);
  private static final int WIDTH = 20;

  /** Without wrapping, so that the next return finds the start of the line. */
  private static final String REDRAW = "\r\033[K\033[?7l%s\033[?7h";

  private final String label;
  private final long started = System.nanoTime();
  private long shown = started;
  private long doneAtStart = -1;
  private boolean drawn;

  public ProgressBar(String label) {
    this.label = label;
  }

  /** Prints a line on standard error, in place of any bar. The next update draws that again. */
  public static void printAbove(String line) {
    System.err.println(ON_TERMINAL ? REDRAW.formatted("") + line : line);
  }

  /** The total may be an estimate, or 0 if it is unknown. */
  public synchronized void update(long done, long total) {
    if (doneAtStart < 0) {
      doneAtStart = done;
    }
    long now = System.nanoTime();
    if (now - shown < INTERVAL.toNanos()) {
      return;
    }
    shown = now;
    double rate = (done - doneAtStart) * 1e9 / (now - started);
    String line = String.format(Locale.ROOT, "%s %s, %,.0f/s", label, amount(done, total), rate);
    if (ON_TERMINAL) {
      System.err.printf(REDRAW, line);
      drawn = true;
    } else {
      System.err.println(line);
    }
  }

  private static String amount(long done, long total) {
    if (total <= 0) {
      return String.format(Locale.ROOT, "%,d", done);
    }
    long whole = Math.max(done, total);
    int filled = (int) (done * WIDTH / whole);
    String bar = ON_TERMINAL ? "[" + "#".repeat(filled) + "-".repeat(WIDTH - filled) + "] " : "";
    return String.format(Locale.ROOT, "%s%d%%, %,d of %,d", bar, done * 100 / whole, done, whole);
  }

  /** Takes the bar off the screen until the next update, so that a line can be printed. */
  public synchronized void clear() {
    if (drawn) {
      System.err.printf(REDRAW, "");
      drawn = false;
    }
  }

  @Override
  public void close() {
    clear();
  }
}
