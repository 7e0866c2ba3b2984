package io.rowsync.elasticsearch.search;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rowsync.elasticsearch.Reply;
import java.util.List;
import java.util.Set;

/** Reads searches as users write them for the {@code _search} endpoint. */
public final class SearchBodies {
  private static final Set<String> KEPT =
      Set.of("query", "post_filter", "min_score", "runtime_mappings", "sort");

  /** These change neither which documents match nor what they hold. */
  private static final Set<String> DROPPED =
      Set.of("aggs", "aggregations", "track_total_hits", "highlight");

  private SearchBodies() {}

  /**
   * One body, or an array of them.
   *
   * @throws IllegalArgumentException with a sentence that says what is wrong
   */
  public static List<ObjectNode> parse(String json) {
    JsonNode all = tree(json);
    List<JsonNode> bodies = all.isArray() ? all.valueStream().toList() : List.of(all);
    if (bodies.isEmpty() || !bodies.stream().allMatch(JsonNode::isObject)) {
      throw new IllegalArgumentException(
          "A search is an object such as {\"query\": {\"match_all\": {}}}, or an array of them.");
    }
    return bodies.stream().map(body -> checked((ObjectNode) body)).toList();
  }

  private static JsonNode tree(String json) {
    try {
      return Reply.JSON
          .reader()
          .with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .with(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .readTree(json.startsWith("\uFEFF") ? json.substring(1) : json);
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException("The search is not JSON: " + e.getOriginalMessage(), e);
    }
  }

  private static ObjectNode checked(ObjectNode body) {
    body.remove(DROPPED);
    for (String member : (Iterable<String>) body::fieldNames) {
      if (!KEPT.contains(member)) {
        throw new IllegalArgumentException(
            "A search cannot have '%s'. %s".formatted(member, advice(member)));
      }
    }
    return body;
  }

  private static String advice(String member) {
    return switch (member) {
      case "size", "from", "terminate_after", "search_after", "slice", "pit", "timeout" ->
          "Every match is read, and Rowsync does the paging.";
      case "_source", "fields", "stored_fields", "docvalue_fields", "script_fields" ->
          "Name the columns instead.";
      default -> "A query goes inside {\"query\": ...}.";
    };
  }
}
