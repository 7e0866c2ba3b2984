package io.rowsync.documents.build;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Part of a walk in key order.
 *
 * @param next the key to go on after, or null at the end
 */
public record Page<T>(List<T> items, @Nullable String next) {
  /** A page of keys from a query with this LIMIT. */
  public static Page<String> ofKeys(List<String> keys, int limit) {
    return new Page<>(keys, keys.size() < limit ? null : keys.get(limit - 1));
  }
}
