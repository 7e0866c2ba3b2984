package io.rowsync.plugin;

import java.util.regex.Pattern;

/** Keeps passwords out of messages. Where a URL is ambiguous, it hides too much. */
public final class Secrets {
  private static final String HIDDEN = "[hidden]";
  private static final Pattern PARAMETER =
      Pattern.compile("(?i)((?:password\\d?|passwd|pwd|secret|token|api_?key)=)[^&\\s]+");

  /** {@code //user:password@}, but not {@code //host:3306/db?user=name@domain}. */
  private static final Pattern USER_INFO =
      Pattern.compile("(//[^\\s:/]{0,256}:)(?!\\d{1,5}(?:/[^\\s@?]{0,256})?\\?)\\S{0,1024}@");

  private Secrets() {}

  /** The text without the passwords of any JDBC or HTTP URL in it. */
  public static String redact(String text) {
    String withoutParameters = PARAMETER.matcher(text).replaceAll("$1" + HIDDEN);
    return USER_INFO.matcher(withoutParameters).replaceAll("$1" + HIDDEN + "@");
  }
}
