package io.rowsync.cli.reindex;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rowsync.sink.index.WriteAlias;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A name that searches use, and the new index that is to take it over.
 *
 * @param present the index that has the name, or that it is an alias of; null if there is none
 * @param aliases those of the present index
 */
record Replacement(
    String name, String successor, String former, @Nullable String present, JsonNode aliases) {
  boolean isDone() {
    return successor.equals(present);
  }

  /** An alias can only have the name of such an index once the index is gone. */
  boolean isPlainIndex() {
    return name.equals(present);
  }

  /** Adds what the switch needs to the actions of an {@code _aliases} request. */
  void addActions(ArrayNode actions) {
    for (Map.Entry<String, JsonNode> alias : aliases.properties()) {
      // The sink's own alias stays with its index, so that a write meant for that one fails.
      if (!WriteAlias.isOne(alias.getKey()) && !Suffix.namesFormerIndex(alias.getKey())) {
        add(actions, successor, alias.getKey()).setAll((ObjectNode) alias.getValue());
        if (!isPlainIndex()) {
          actions
              .addObject()
              .putObject("remove")
              .put("index", present)
              .put("alias", alias.getKey());
        }
      }
    }
    if (isPlainIndex()) {
      actions.addObject().putObject("remove_index").put("index", name);
    } else if (present != null) {
      add(actions, present, former);
    }
    if (!aliases.has(name)) {
      add(actions, successor, name);
    }
  }

  private static ObjectNode add(ArrayNode actions, String index, String alias) {
    return actions.addObject().putObject("add").put("index", index).put("alias", alias);
  }
}
