package io.rowsync.engine.ledger;

import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A guess at the order in which the database keeps keys. Nothing is lost where it is wrong: such a
 * key is filed under the wrong range, and costs a listing of both.
 */
enum KeyOrder implements Comparator<String> {
  NUMBERS_AND_ANY_CASE(true, true),
  NUMBERS_AND_EXACT_TEXT(true, false),
  ANY_CASE(false, true),
  EXACT_TEXT(false, false),

  /** MariaDB sorts a UUID of versions 1 to 5 by its groups, from the last. */
  MARIADB_UUID(false, false) {
    @Override
    public int compare(String a, String b) {
      int order = groupsReversed(a).compareTo(groupsReversed(b));
      return order != 0 ? order : a.compareTo(b);
    }
  };

  private static final int TEXT = 2;
  private static final int UUID_LENGTH = 36;

  private final boolean readsNumbers;
  private final boolean ignoresCase;

  KeyOrder(boolean readsNumbers, boolean ignoresCase) {
    this.readsNumbers = readsNumbers;
    this.ignoresCase = ignoresCase;
  }

  /** The first of those that fit some keys best, as the database has sorted them. */
  static KeyOrder of(List<String> sorted) {
    return Stream.of(values())
        .min(
            Comparator.comparingLong(
                order ->
                    IntStream.range(1, sorted.size())
                        .filter(i -> order.compare(sorted.get(i - 1), sorted.get(i)) > 0)
                        .count()))
        .orElseThrow();
  }

  /** Takes the columns of a composite key one by one. */
  @Override
  public int compare(String a, String b) {
    int start = 0;
    while (start <= Math.min(a.length(), b.length())) {
      int endA = endOfColumn(a, start);
      int endB = endOfColumn(b, start);
      int sign = sign(a, start);
      int order =
          sign != sign(b, start) ? sign - sign(b, start) : sign == TEXT ? 0 : sign * (endA - endB);
      for (int i = start; order == 0 && i < Math.min(endA, endB); i++) {
        if (a.charAt(i) != b.charAt(i)) {
          order = Integer.signum(sign) * (folded(a.charAt(i)) - folded(b.charAt(i)));
        }
      }
      if (order != 0 || endA != endB) {
        return order != 0 ? order : endA - endB;
      }
      start = endA + 1;
    }
    return a.length() != b.length() ? a.length() - b.length() : a.compareTo(b);
  }

  private char folded(char letter) {
    return ignoresCase ? Character.toLowerCase(letter) : letter;
  }

  /** Of a column that starts like a number, which sorts before text. */
  private int sign(String key, int start) {
    char first = readsNumbers && start < key.length() ? key.charAt(start) : ':';
    return first == '-' ? -1 : first >= '0' && first <= '9' ? 1 : TEXT;
  }

  private static int endOfColumn(String key, int start) {
    int end = key.indexOf(':', start);
    return end < 0 ? key.length() : end;
  }

  private static String groupsReversed(String key) {
    if (key.length() != UUID_LENGTH || key.charAt(14) > '5' || key.charAt(19) < '8') {
      return key.replace("-", "");
    }
    return key.substring(24)
        + key.substring(19, 23)
        + key.substring(14, 18)
        + key.substring(9, 13)
        + key.substring(0, 8);
  }
}
