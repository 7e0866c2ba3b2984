package io.rowsync.record;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/**
 * The mappings and settings that a user declares for an index. A document's own travel as a
 * parameter of its schema. Do not change the two trees.
 *
 * @param settings with flat names, such as {@code index.number_of_shards}
 */
public record IndexSpec(ObjectNode mappings, ObjectNode settings) {
  public static final IndexSpec NONE = new IndexSpec(object(), object());
  public static final String PROPERTIES = "properties";
  public static final String TEMPLATES = "dynamic_templates";

  static final String PARAMETER = "io.rowsync.index";

  private static final ObjectMapper JSON =
      new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

  /** Reads the body of a request that creates an index. */
  public static IndexSpec of(JsonNode body) {
    Map<String, JsonNode> flat = new TreeMap<>();
    body.path("settings").forEachEntry((name, value) -> flatten(name, value, flat));
    return new IndexSpec(
        body.path("mappings") instanceof ObjectNode mappings ? mappings : object(),
        object().setAll(flat));
  }

  public static IndexSpec of(Schema document) {
    String body = textIn(document);
    try {
      return body == null ? NONE : of(JSON.readTree(body));
    } catch (JsonProcessingException e) {
      throw new DataException("The mappings and settings in the record's schema are damaged.", e);
    }
  }

  static @Nullable String textIn(Schema document) {
    return document.parameters() == null ? null : document.parameters().get(PARAMETER);
  }

  public SchemaBuilder addTo(SchemaBuilder document) {
    return isEmpty() ? document : document.parameter(PARAMETER, body().toString());
  }

  public boolean isEmpty() {
    return mappings.isEmpty() && settings.isEmpty();
  }

  /** The body of a request that creates the index. */
  public ObjectNode body() {
    return object().<ObjectNode>set("settings", settings).set("mappings", mappings);
  }

  /** Both together. Where they speak of the same field or setting, the other wins. */
  public IndexSpec with(IndexSpec other) {
    return new IndexSpec(
        merge(mappings, other.mappings), settings.deepCopy().setAll(other.settings));
  }

  /** The name of a field or setting that the two define in different ways. */
  public Optional<String> conflictWith(IndexSpec other) {
    return difference(with(other).mappings, other.with(this).mappings)
        .or(() -> difference(with(other).settings, other.with(this).settings));
  }

  private static Optional<String> difference(JsonNode one, JsonNode other) {
    for (Map.Entry<String, JsonNode> member : one.properties()) {
      JsonNode mine = member.getValue();
      JsonNode theirs = other.path(member.getKey());
      boolean isSame =
          member.getKey().equals(TEMPLATES)
              ? mine.valueStream().allMatch(each -> theirs.valueStream().anyMatch(each::equals))
              : mine.equals(theirs);
      if (!isSame) {
        return member.getKey().equals(PROPERTIES)
            ? difference(mine, theirs)
            : Optional.of(member.getKey());
      }
    }
    return Optional.empty();
  }

  private static ObjectNode merge(ObjectNode first, ObjectNode second) {
    ObjectNode merged = first.deepCopy().setAll(second.deepCopy());
    if (first.path(PROPERTIES) instanceof ObjectNode fields && second.path(PROPERTIES).isObject()) {
      ObjectNode all = fields.deepCopy();
      second
          .path(PROPERTIES)
          .forEachEntry((name, field) -> all.set(name, mergeField(all.path(name), field)));
      merged.set(PROPERTIES, all);
    }
    if (merged.path(TEMPLATES) instanceof ArrayNode templates) {
      first
          .path(TEMPLATES)
          .valueStream()
          .filter(one -> templates.valueStream().noneMatch(other -> hasSameName(one, other)))
          .toList()
          .forEach(templates::add);
    }
    return merged;
  }

  private static JsonNode mergeField(JsonNode first, JsonNode second) {
    return first.has(PROPERTIES) && second.has(PROPERTIES)
        ? merge((ObjectNode) first, (ObjectNode) second)
        : second.deepCopy();
  }

  private static boolean hasSameName(JsonNode template, JsonNode other) {
    return template.propertyStream().anyMatch(named -> other.has(named.getKey()));
  }

  private static void flatten(String name, JsonNode value, Map<String, JsonNode> flat) {
    if (value.isObject()) {
      value.forEachEntry((inner, member) -> flatten(name + "." + inner, member, flat));
    } else {
      flat.put(name.startsWith("index.") ? name : "index." + name, value);
    }
  }

  private static ObjectNode object() {
    return JsonNodeFactory.instance.objectNode();
  }
}
