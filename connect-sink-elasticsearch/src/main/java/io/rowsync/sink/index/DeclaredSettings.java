package io.rowsync.sink.index;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rowsync.elasticsearch.Reply;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Compares an index with the settings that a document declares. */
final class DeclaredSettings {
  /** The common ones of those that an open index cannot change. */
  private static final Pattern STATIC =
      Pattern.compile("index\\.((analysis|similarity|sort)\\..*|number_of_shards|codec|mode|knn)");

  private DeclaredSettings() {}

  /** The settings that the index has in another way or not at all. */
  static ObjectNode lacking(JsonNode declared, IndexDefinition index) {
    ObjectNode lacking = Reply.JSON.createObjectNode();
    declared.forEachEntry(
        (key, value) -> {
          if (!texts(value).equals(texts(index.settings().path(key)))) {
            lacking.set(key, value);
          }
        });
    return lacking;
  }

  /** For each setting that only a reindex could change, a sentence. */
  static Map<String, String> differences(JsonNode declared, IndexDefinition index) {
    Map<String, String> differences = new TreeMap<>();
    lacking(declared, index)
        .forEachEntry(
            (key, value) -> {
              JsonNode existing = index.settings().path(key);
              if (STATIC.matcher(key).matches()) {
                differences.put(
                    key,
                    "Setting '%s' is %s, and should be %s."
                        .formatted(
                            key,
                            existing.isMissingNode() ? "not set" : existing,
                            value.isNull() ? "left out" : value));
              }
            });
    return differences;
  }

  private static List<String> texts(JsonNode value) {
    return (value.isArray() ? value.valueStream() : Stream.of(value))
        .filter(one -> !one.isNull() && !one.isMissingNode())
        .map(one -> one.asText().replaceFirst("^(-?\\d+)\\.0$", "$1"))
        .toList();
  }
}
