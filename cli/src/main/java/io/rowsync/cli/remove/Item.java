package io.rowsync.cli.remove;

import org.jspecify.annotations.Nullable;

/**
 * A line of the list of what is removed.
 *
 * @param keptBecause null for what is deleted
 */
record Item(String kind, String name, @Nullable String keptBecause) {
  static Item deleted(String kind, String name) {
    return new Item(kind, name, null);
  }

  boolean isDeleted() {
    return keptBecause == null;
  }

  @Override
  public String toString() {
    return "%-6s  %-9s  %s%s"
        .formatted(
            isDeleted() ? "delete" : "keep", kind, name, isDeleted() ? "" : ": " + keptBecause);
  }
}
