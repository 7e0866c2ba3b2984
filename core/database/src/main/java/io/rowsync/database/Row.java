package io.rowsync.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.jspecify.annotations.Nullable;

/**
 * One result row: each value as the bytes that the server sent, untouched by the JVM's time zone.
 * Dates and times are spelt {@code 2022-08-12 14:42:17.5} in every dialect.
 */
public final class Row {
  private static final int CELL_OVERHEAD_BYTES = 24;

  private final byte[] @Nullable [] cells;

  public Row(byte[] @Nullable [] cells) {
    this.cells = cells;
  }

  /** Not a copy. */
  public byte[] @Nullable [] cells() {
    return cells;
  }

  public byte @Nullable [] bytes(int column) {
    return cells[column];
  }

  /** The value as text; empty for NULL. */
  public String text(int column) {
    byte[] cell = cells[column];
    return cell == null ? "" : new String(cell, UTF_8);
  }

  /** About how much heap the row takes. */
  public long weight() {
    long weight = 0;
    for (byte[] cell : cells) {
      weight += CELL_OVERHEAD_BYTES + (cell == null ? 0 : cell.length);
    }
    return weight;
  }
}
