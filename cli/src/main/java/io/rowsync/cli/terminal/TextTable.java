package io.rowsync.cli.terminal;

import java.util.List;
import java.util.stream.IntStream;

/** Lays lines of cells out in columns. */
public final class TextTable {
  private TextTable() {}

  /** All lines have as many cells as the first. Each ends in a line break. */
  public static String format(List<List<String>> lines) {
    int[] widths =
        IntStream.range(0, lines.get(0).size())
            .map(i -> lines.stream().mapToInt(line -> line.get(i).length()).max().orElseThrow())
            .toArray();
    var text = new StringBuilder();
    for (List<String> line : lines) {
      var padded = new StringBuilder();
      for (int i = 0; i < widths.length; i++) {
        padded.append(line.get(i)).append(" ".repeat(widths[i] - line.get(i).length() + 2));
      }
      text.append(padded.toString().stripTrailing()).append('\n');
    }
    return text.toString();
  }
}
