package io.rowsync.elasticsearch.search;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rowsync.elasticsearch.Cluster;
import io.rowsync.elasticsearch.Reply;
import java.util.Locale;
import java.util.Map;

/** Which documents to read. Each {@code with} returns a changed copy. */
public final class Search {
  /** How scores are worked out, which matters only to {@code min_score} and to a sort by score. */
  public enum Type {
    QUERY_THEN_FETCH,
    DFS_QUERY_THEN_FETCH
  }

  private final String index;
  private final ObjectNode body;
  private final Type type;
  private final String preference;

  private Search(String index, ObjectNode body, Type type, String preference) {
    this.index = index;
    this.body = body;
    this.type = type;
    this.preference = preference;
  }

  /** Every document of an index, an alias or a pattern. */
  public static Search of(String index) {
    return of(index, Reply.JSON.createObjectNode());
  }

  /** The body has no members that page: see {@link SearchBodies}. */
  public static Search of(String index, ObjectNode body) {
    return new Search(index, body.deepCopy(), Type.QUERY_THEN_FETCH, "");
  }

  public Search withType(Type newType) {
    return new Search(index, body, newType, preference);
  }

  /** Sets a member of the body. The value is anything that Jackson can write. */
  public Search with(String member, Object value) {
    return new Search(index, body().set(member, Reply.JSON.valueToTree(value)), type, preference);
  }

  /** Makes {@link Hit#version} known. */
  public Search withVersions() {
    return with("version", true);
  }

  /**
   * Asks for the vectors that Elasticsearch 9.2 leaves out of a hit. Older servers refuse that: see
   * {@link IndexScan#takesVectors}.
   */
  public Search withVectors() {
    return with("_source", Map.of("exclude_vectors", false));
  }

  /** Keeps the documents that match this query too. Their scores stay as they were. */
  public Search withFilter(Object query) {
    ObjectNode narrowed = Reply.JSON.createObjectNode();
    JsonNode own = body.get("query");
    ObjectNode bool = narrowed.putObject("bool").set("filter", Reply.JSON.valueToTree(query));
    if (own != null) {
      bool.set("must", own);
    }
    return with("query", narrowed);
  }

  /** Reads one shard of each index, on that node if it has a copy. */
  public Search withShard(int shard, String nodeId) {
    String node = nodeId.isEmpty() ? "" : "|_prefer_nodes:" + nodeId;
    return new Search(index, body, type, "_shards:" + shard + node);
  }

  String index() {
    return index;
  }

  ObjectNode body() {
    return body.deepCopy();
  }

  /** The parameters of any request that names the index. */
  String targeting() {
    return "&allow_no_indices=false"
        + (preference.isEmpty() ? "" : "&preference=" + Cluster.encode(preference));
  }

  /**
   * There is no {@code filter_path}: with it the server rewrites each document and rounds its
   * numbers.
   */
  String path() {
    return "?allow_partial_search_results=false&search_type="
        + type.name().toLowerCase(Locale.ROOT);
  }

  String action() {
    return "read index '" + index + "'";
  }
}
