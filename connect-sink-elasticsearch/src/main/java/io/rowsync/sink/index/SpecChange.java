package io.rowsync.sink.index;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rowsync.elasticsearch.Reply;
import io.rowsync.record.IndexSpec;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.kafka.connect.data.Schema;

/**
 * The step from the mappings and settings that a document declared to those that it declares now.
 * Only what has changed is held against the index, since servers respell a mapping.
 *
 * @param sink what the sink declares for all of its indices
 * @param schema the document's, which carries what it declares now
 */
record SpecChange(IndexSpec sink, IndexSpec before, Schema schema) {
  static final String DECLARER = "its document";

  /** The members of a mapping that are dealt with elsewhere. */
  private static final Set<String> NO_OPTIONS =
      Set.of(IndexSpec.PROPERTIES, IndexSpec.TEMPLATES, "_meta");

  private IndexSpec now() {
    return IndexSpec.of(schema);
  }

  /** The settings to give the index, with null for each that has been withdrawn. */
  ObjectNode settings() {
    ObjectNode settings = Reply.JSON.createObjectNode();
    before
        .settings()
        .fieldNames()
        .forEachRemaining(key -> settings.set(key, sink.settings().get(key)));
    return settings.setAll(now().settings());
  }

  /** The mapping's own options, such as {@code dynamic}, where the index has others. */
  ObjectNode optionsLacking(IndexDefinition index) {
    ObjectNode options = now().mappings().deepCopy().without(NO_OPTIONS);
    index
        .mapping()
        .forEachEntry(
            (name, value) -> {
              if (options.has(name) && DeclaredFields.covers(value, options.path(name))) {
                options.remove(name);
              }
            });
    return options;
  }

  /** By field or option, a sentence for each change that the index has not followed. */
  Map<String, String> differences(IndexDefinition index) {
    Map<String, JsonNode> old = fieldsUnder(before);
    Map<String, JsonNode> wanted = fieldsUnder(now());
    Map<String, String> differences = DeclaredFields.differences(now().mappings(), DECLARER, index);
    differences
        .keySet()
        .removeIf(path -> wanted.containsKey(path) && wanted.get(path).equals(old.get(path)));
    old.forEach(
        (path, was) -> {
          JsonNode existing = index.fields().get(path);
          JsonNode is = wanted.get(path);
          if (existing != null
              && DeclaredFields.covers(existing, was)
              && !(is != null
                  && DeclaredFields.covers(is, was)
                  && DeclaredFields.covers(existing, is))) {
            differences.putIfAbsent(
                path, withdrawn("Field '" + path + "'", DeclaredFields.ownPart(existing)));
          }
        });
    differences.putAll(withdrawnOptions(index));
    return differences;
  }

  private Map<String, String> withdrawnOptions(IndexDefinition index) {
    Map<String, String> differences = new TreeMap<>();
    JsonNode wanted = sink.with(now()).mappings();
    before
        .mappings()
        .deepCopy()
        .without(NO_OPTIONS)
        .fieldNames()
        .forEachRemaining(
            name -> {
              if (!wanted.has(name) && index.mapping().has(name)) {
                differences.put(
                    name, withdrawn("The option '" + name + "'", index.mapping().path(name)));
              }
            });
    for (JsonNode template : before.mappings().path(IndexSpec.TEMPLATES)) {
      if (wanted.path(IndexSpec.TEMPLATES).valueStream().noneMatch(template::equals)) {
        differences.put(IndexSpec.TEMPLATES, withdrawn("A dynamic template", template));
      }
    }
    return differences;
  }

  private Map<String, JsonNode> fieldsUnder(IndexSpec spec) {
    return IndexDefinition.of(GeneratedMapping.of(sink.with(spec).mappings(), schema)).fields();
  }

  private static String withdrawn(String what, JsonNode mapping) {
    return "%s is mapped %s, which %s no longer calls for.".formatted(what, mapping, DECLARER);
  }
}
