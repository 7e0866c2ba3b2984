package io.rowsync.elasticsearch;

import co.elastic.clients.elasticsearch._types.query_dsl.Query;
import co.elastic.clients.elasticsearch.indices.update_aliases.Action;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import org.jspecify.annotations.Nullable;

/** The changes of one {@link IndexApi#updateAliases}. Each method adds one, and returns this. */
public final class AliasActions {
  private final ArrayNode actions = Reply.JSON.createArrayNode();

  public AliasActions add(String index, String alias) {
    return with(Action.of(a -> a.add(add -> add.index(index).alias(alias))));
  }

  /** Adds an alias with the definition that the server gave for it, whatever its filter holds. */
  public AliasActions add(String index, String alias, ObjectNode definition) {
    add(index, alias);
    actions.get(actions.size() - 1).withObjectProperty("add").setAll(definition);
    return this;
  }

  public AliasActions addHidden(String index, String alias, @Nullable Query filter) {
    return with(
        Action.of(a -> a.add(add -> add.index(index).alias(alias).isHidden(true).filter(filter))));
  }

  public AliasActions remove(String index, String alias) {
    return with(Action.of(a -> a.remove(remove -> remove.index(index).alias(alias))));
  }

  public AliasActions deleteIndex(String index) {
    return with(Action.of(a -> a.removeIndex(remove -> remove.index(index))));
  }

  private AliasActions with(Action action) {
    actions.add(TypedJson.tree(action));
    return this;
  }

  JsonNode body() {
    return Reply.JSON.createObjectNode().set("actions", actions);
  }
}
