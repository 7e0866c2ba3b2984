package io.rowsync.sink.index;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rowsync.elasticsearch.Reply;
import io.rowsync.record.JoinField;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/** The mapping of a join field, which several documents in one index build up together. */
final class Relations {
  private Relations() {}

  /** The existing relations and this one, unless there is nothing to add. */
  static Optional<JsonNode> with(Schema join, @Nullable JsonNode existing) {
    ObjectNode mapping =
        existing == null ? Reply.JSON.createObjectNode().put("type", "join") : existing.deepCopy();
    if (!mapping.path("type").asText().equals("join")) {
      return Optional.empty();
    }
    ObjectNode relations = mapping.withObjectProperty("relations");
    String name = JoinField.name(join);
    String parent = JoinField.parentName(join);
    boolean isChild = relations.valueStream().anyMatch(children -> names(children).contains(name));
    if (isChild || (parent == null && relations.has(name))) {
      return Optional.empty();
    }
    if (parent == null) {
      // The server knows a parent only through a child, and the real one may come much later.
      relations.put(name, "_no_child_of_" + name);
    } else {
      List<String> siblings = names(relations.path(parent));
      ArrayNode children = relations.putArray(parent);
      siblings.forEach(children::add);
      children.add(name);
    }
    return Optional.of(mapping);
  }

  /** The server writes a single child without an array. */
  private static List<String> names(JsonNode children) {
    return children.isTextual()
        ? List.of(children.asText())
        : children.valueStream().map(JsonNode::asText).toList();
  }
}
