package io.rowsync.plugin;

import java.util.Collection;
import java.util.Locale;
import java.util.Optional;

/** Finds the name that a user probably meant. */
public final class Nearest {
  private Nearest() {}

  /** {@code " Did you mean 'x'?"}, to append to a message, or nothing if no name is close. */
  public static String hint(String wrong, Collection<String> known) {
    return within(Math.max(1, (wrong.length() + 1) / 3), wrong, known)
        .map(name -> " Did you mean '" + name + "'?")
        .orElse("");
  }

  /** The closest name at most so many edits away. Letter case and separators cost nothing. */
  static Optional<String> within(int edits, String wrong, Collection<String> known) {
    String nearest = null;
    int best = edits + 1;
    for (String name : known) {
      if (Math.abs(name.length() - wrong.length()) < best) {
        int distance = distance(fold(wrong), fold(name));
        if (distance < best) {
          best = distance;
          nearest = name;
        }
      }
    }
    return Optional.ofNullable(nearest);
  }

  private static String fold(String name) {
    return name.toLowerCase(Locale.ROOT).replace('_', '.').replace('-', '.');
  }

  /** Insertions, deletions, substitutions and swaps of neighbours. */
  private static int distance(String a, String b) {
    int[][] cost = new int[a.length() + 1][b.length() + 1];
    for (int i = 0; i <= a.length(); i++) {
      for (int j = 0; j <= b.length(); j++) {
        if (i == 0 || j == 0) {
          cost[i][j] = i + j;
          continue;
        }
        int substitute = cost[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        cost[i][j] = Math.min(substitute, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
        if (i > 1
            && j > 1
            && a.charAt(i - 1) == b.charAt(j - 2)
            && a.charAt(i - 2) == b.charAt(j - 1)) {
          cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
        }
      }
    }
    return cost[a.length()][b.length()];
  }
}
