package io.rowsync.cli.verify;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;

/** Fields that count on neither side, each by its path with dots, and with all that it holds. */
record IgnoredFields(List<String> paths) {
  static final IgnoredFields NONE = new IgnoredFields(List.of());

  boolean isEmpty() {
    return paths.isEmpty();
  }

  boolean covers(String path) {
    return paths.stream().anyMatch(own -> path.equals(own) || path.startsWith(own + "."));
  }

  byte[] strip(byte[] json) {
    return isEmpty() ? json : strip(Content.tree(json)).toString().getBytes(UTF_8);
  }

  JsonNode strip(JsonNode document) {
    if (isEmpty()) {
      return document;
    }
    JsonNode copy = document.deepCopy();
    removeFrom(copy, "");
    return copy;
  }

  private void removeFrom(JsonNode value, String prefix) {
    if (value instanceof ObjectNode object) {
      object.properties().removeIf(member -> covers(prefix + member.getKey()));
      object.forEachEntry((name, member) -> removeFrom(member, prefix + name + "."));
    } else {
      value.forEach(element -> removeFrom(element, prefix));
    }
  }
}
