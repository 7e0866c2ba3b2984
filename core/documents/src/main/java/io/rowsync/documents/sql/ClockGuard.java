package io.rowsync.documents.sql;

import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import net.sf.jsqlparser.expression.Expression;

/**
 * The bound in {@code updated_at < NOW()}, which Logstash's manual adds to each statement. Logstash
 * came back later for a row that it hid, and left its document alone. Here the document would be
 * deleted meanwhile, so the bound moves just far enough to admit every row written so far.
 */
final class ClockGuard {
  /** A longer lag does not wait for commits: it holds rows back on purpose. */
  private static final int LONGEST_LAG_SECONDS = 300;

  private static final Pattern CLOCK =
      Pattern.compile(
          "(?i)(?<![\\w.`'])(?:(now|sysdate|localtime(?:stamp)?|(?:current|utc|clock|statement"
              + "|transaction)_timestamp)\\(\\d?\\)|(localtimestamp|(?:current|utc)_timestamp)\\b)");
  private static final Pattern EPOCH_CLOCK = Pattern.compile("(?i)\\b(unix_timestamp)\\(\\)");
  private static final Pattern IN_SECONDS = Pattern.compile("(?i)\\b(?:unix_timestamp|epoch)\\b");

  /** What subtracts, the amount, and its unit. */
  private static final Pattern LAG =
      Pattern.compile(
          "(?i)((?:- |(?:date_sub|subdate)\\(.*, )(?:interval )?'?|interval '?-)"
              + "(\\d++(?:\\.\\d++)?)('? ?([a-z_]*+))");

  private ClockGuard() {}

  static boolean readsClock(Expression expression) {
    return CLOCK.matcher(withNamedClock(expression)).find();
  }

  /** The bound without a short lag, and with its clock a second ahead. */
  static String relaxed(Expression bound) {
    String text = withNamedClock(bound);
    boolean inSeconds = IN_SECONDS.matcher(text).find();
    String prompt = LAG.matcher(text).replaceAll(lag -> isShort(lag, inSeconds) ? "$1\\0$3" : "$0");
    // Servers round a time up to the column's precision, and a write may follow a query's start.
    return CLOCK
        .matcher(prompt)
        .replaceAll(clock -> "(" + inMicroseconds(clock) + " + INTERVAL '1' SECOND)");
  }

  private static String withNamedClock(Expression expression) {
    return EPOCH_CLOCK.matcher(expression.toString()).replaceAll("$1(NOW())");
  }

  private static boolean isShort(MatchResult lag, boolean inSeconds) {
    double amount = Double.parseDouble(lag.group(2));
    return switch (lag.group(4).toLowerCase(Locale.ROOT)) {
      case "microsecond", "microseconds" -> amount / 1e6 <= LONGEST_LAG_SECONDS;
      case "ms", "millisecond", "milliseconds" -> amount / 1e3 <= LONGEST_LAG_SECONDS;
      case "s", "sec", "secs", "second", "seconds" -> amount <= LONGEST_LAG_SECONDS;
      case "m", "min", "mins", "minute", "minutes" -> amount * 60 <= LONGEST_LAG_SECONDS;
      case "" -> inSeconds && amount <= LONGEST_LAG_SECONDS;
      default -> false;
    };
  }

  /** Spelt so that each server that has the clock takes it. */
  private static String inMicroseconds(MatchResult clock) {
    String name = (clock.group(1) == null ? clock.group(2) : clock.group(1));
    return switch (name.toLowerCase(Locale.ROOT)) {
      case "now" -> "CURRENT_TIMESTAMP(6)";
      case "clock_timestamp", "statement_timestamp", "transaction_timestamp" -> clock.group();
      default -> name + "(6)";
    };
  }
}
