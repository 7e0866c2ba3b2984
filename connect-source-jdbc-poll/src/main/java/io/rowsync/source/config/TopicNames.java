package io.rowsync.source.config;

import java.util.regex.Pattern;

/** Makes topic names from the names of tables and documents. */
public final class TopicNames {
  static final String RULE =
      "A topic's name may hold only ASCII letters, digits, '.', '_' and '-'.";

  private static final Pattern ILLEGAL = Pattern.compile("[^a-zA-Z0-9._-]");

  private TopicNames() {}

  /** A character that Kafka refuses becomes an underscore and its code point in hex. */
  public static String of(String prefix, String name) {
    return prefix
        + ILLEGAL
            .matcher(name)
            .replaceAll(found -> "_" + Integer.toHexString(found.group().codePointAt(0)));
  }

  static boolean isLegal(String text) {
    return !ILLEGAL.matcher(text).find();
  }
}
