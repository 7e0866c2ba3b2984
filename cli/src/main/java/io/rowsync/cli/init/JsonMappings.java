package io.rowsync.cli.init;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Maps a JSON column by a sample of its values, in a way that every server takes. */
final class JsonMappings {
  private static final int MOST_MEMBERS = 30;
  private static final int DEEPEST = 3;
  private static final Pattern MEMBER = Pattern.compile("[\\p{L}\\p{N}_][\\p{L}\\p{N}_ -]*");

  private JsonMappings() {}

  /** Empty if there are none, or they are of several kinds. */
  static Optional<ObjectNode> of(List<JsonNode> values) {
    return of(values, 0);
  }

  static ObjectNode type(String type) {
    return JsonNodeFactory.instance.objectNode().put("type", type);
  }

  private static Optional<ObjectNode> of(List<JsonNode> given, int depth) {
    List<JsonNode> values = given.stream().flatMap(JsonMappings::elements).toList();
    if (values.stream().map(JsonNode::getNodeType).distinct().count() != 1) {
      return Optional.empty();
    }
    return switch (values.get(0).getNodeType()) {
      case BOOLEAN -> Optional.of(type("boolean"));
      // A later row may well hold a fraction, or a word.
      case NUMBER -> Optional.of(type("double").put("ignore_malformed", true));
      case STRING ->
          Optional.of(
              type(
                  values.stream().anyMatch(text -> text.asText().contains(" "))
                      ? "text"
                      : "keyword"));
      default -> depth < DEEPEST ? object(values, depth) : Optional.empty();
    };
  }

  /** Closed to other members, so that their names cannot grow the mapping. */
  private static Optional<ObjectNode> object(List<JsonNode> objects, int depth) {
    Map<String, List<JsonNode>> members = new LinkedHashMap<>();
    objects.forEach(
        object ->
            object.forEachEntry(
                (name, value) ->
                    members.computeIfAbsent(name, absent -> new ArrayList<>()).add(value)));
    ObjectNode mapping = type("object").put("dynamic", false);
    ObjectNode properties = mapping.putObject("properties");
    members.entrySet().stream()
        .filter(member -> MEMBER.matcher(member.getKey()).matches())
        .sorted(Comparator.comparing(member -> -member.getValue().size()))
        .limit(MOST_MEMBERS)
        .forEach(
            member ->
                of(member.getValue(), depth + 1)
                    .ifPresent(one -> properties.set(member.getKey(), one)));
    return properties.isEmpty() ? Optional.empty() : Optional.of(mapping);
  }

  private static Stream<JsonNode> elements(JsonNode value) {
    return value.isArray()
        ? value.valueStream().flatMap(JsonMappings::elements)
        : Stream.of(value).filter(one -> !one.isNull());
  }
}
