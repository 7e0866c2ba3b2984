package io.rowsync.cli.flow;

import io.rowsync.cli.terminal.Failure;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.utils.Utils;

/**
 * The transforms, predicates and converters that one connector's config names.
 *
 * @param file named in errors
 */
record Plugins(String file, Map<String, String> config) {
  /** Empty if the key is not set. */
  String text(String key) {
    return config.getOrDefault(key, "").strip();
  }

  <T> T create(String classKey, Class<T> type) {
    String name = text(classKey);
    if (name.isEmpty()) {
      throw Failure.badInput(file + ": " + classKey + " is missing.");
    }
    try {
      return Utils.newInstance(name, type);
    } catch (ClassNotFoundException | ClassCastException e) {
      throw Failure.badInput(
          "%s: %s is %s, but only Rowsync's and Kafka's own plugins run here, by their full names."
              .formatted(file, classKey, name));
    }
  }

  Map<String, Object> below(String prefix) {
    return new HashMap<>(Utils.entriesWithPrefix(config, prefix + "."));
  }

  @Override
  public String toString() {
    return file;
  }
}
