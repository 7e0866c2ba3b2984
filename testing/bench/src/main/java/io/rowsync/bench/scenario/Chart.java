package io.rowsync.bench.scenario;

import java.util.Collections;
import java.util.Locale;
import java.util.Map;

/** Draws the tables' headline figures as one SVG picture, with a panel of bars for each table. */
public final class Chart {
  private static final int WIDTH = 760;
  private static final int LINE = 24;
  private static final int BARS_START = 270;
  private static final int LONGEST_BAR = 410;

  private final StringBuilder shapes = new StringBuilder();
  private int bottom = LINE / 4;

  public void add(Table table) {
    Map<String, Double> bars = table.bars();
    if (bars.isEmpty()) {
      return;
    }
    bottom += LINE;
    text(12, "font-weight='bold'", table.barsTitle());
    double largest = Collections.max(bars.values());
    bars.forEach(
        (label, value) -> {
          bottom += LINE;
          long length = Math.max(1, Math.round(LONGEST_BAR * value / largest));
          text(BARS_START - 8, "text-anchor='end'", label);
          shapes.append(
              String.format(
                  Locale.ROOT,
                  "<rect x='%d' y='%d' width='%d' height='16' fill='%s'/>%n",
                  BARS_START,
                  bottom - 13,
                  length,
                  label.startsWith("Rowsync") ? "#1f6feb" : "#9aa4af"));
          text(BARS_START + length + 6, "", Table.whole(value));
        });
    bottom += LINE / 2;
  }

  public String svg() {
    return String.format(
        Locale.ROOT,
        """
        <svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-family='sans-serif' font-size='13'>
        <rect width='100%%' height='100%%' fill='white'/>
        %s</svg>
        """,
        WIDTH,
        bottom,
        shapes);
  }

  private void text(long x, String attributes, String text) {
    String escaped = text.replace("&", "&amp;").replace("<", "&lt;");
    shapes.append(
        String.format(
            Locale.ROOT, "<text x='%d' y='%d' %s>%s</text>%n", x, bottom, attributes, escaped));
  }
}
