package io.rowsync.cli.files;

import java.util.Map;
import java.util.Optional;

/**
 * Where a connector's keys stand in a pipeline file.
 *
 * @param section empty for a connector that has a file to itself
 */
public record KeyLines(String section, Map<String, Integer> byKey) {
  static final KeyLines NONE = new KeyLines("", Map.of());

  /** For a key that is not in the file, the line of the map where it belongs. */
  Optional<Integer> of(String key) {
    String found = key;
    while (!found.isEmpty() && !byKey.containsKey(found)) {
      found = parent(found);
    }
    return Optional.ofNullable(byKey.get(found));
  }

  static String parent(String key) {
    return key.substring(0, Math.max(0, key.lastIndexOf('.')));
  }
}
