package io.rowsync.sink.index;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A field to add to a mapping.
 *
 * @param parents the objects around it, outermost first
 * @param fallbacks for a server that lacks the type
 */
record NewField(List<Parent> parents, String name, JsonNode mapping, List<JsonNode> fallbacks) {
  record Parent(String name, boolean nested) {}

  String path() {
    return path(parents, name);
  }

  static String path(List<Parent> parents, String name) {
    return parents.stream().map(parent -> parent.name() + ".").collect(Collectors.joining()) + name;
  }

  boolean isInNested() {
    return parents.stream().anyMatch(Parent::nested)
        || mapping.path("type").asText().equals("nested");
  }

  @Nullable NewField withFallback() {
    return fallbacks.isEmpty()
        ? null
        : new NewField(parents, name, fallbacks.get(0), fallbacks.subList(1, fallbacks.size()));
  }

  void addTo(ObjectNode root) {
    ObjectNode object = root;
    for (Parent parent : parents) {
      object = object.withObjectProperty("properties").withObjectProperty(parent.name());
      if (parent.nested()) {
        object.put("type", "nested");
      }
    }
    object.withObjectProperty("properties").set(name, mapping);
  }
}
