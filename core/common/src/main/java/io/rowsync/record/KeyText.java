package io.rowsync.record;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;

/** Writes the values of a key or an id as one string, and reads them back. */
public final class KeyText {
  /** Elasticsearch refuses an empty id, so a value made only of this sign gets one more. */
  private static final char EMPTY = '∅';

  private KeyText() {}

  public static String of(String value) {
    return isAllEmptySigns(value) ? value + EMPTY : value;
  }

  public static String of(List<String> values) {
    if (values.size() == 1) {
      return of(values.get(0));
    }
    return values.stream()
        .map(value -> value.replace("\\", "\\\\").replace(":", "\\:"))
        .collect(joining(":"));
  }

  /** The values in a text that was written from {@code count} of them. */
  public static List<String> values(String text, int count) {
    if (count == 1) {
      return List.of(!text.isEmpty() && isAllEmptySigns(text) ? text.substring(1) : text);
    }
    List<String> values = new ArrayList<>();
    StringBuilder value = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      char next = text.charAt(i);
      if (next == ':') {
        values.add(value.toString());
        value.setLength(0);
      } else {
        value.append(next == '\\' && i + 1 < text.length() ? text.charAt(++i) : next);
      }
    }
    values.add(value.toString());
    return values;
  }

  private static boolean isAllEmptySigns(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) != EMPTY) {
        return false;
      }
    }
    return true;
  }
}
