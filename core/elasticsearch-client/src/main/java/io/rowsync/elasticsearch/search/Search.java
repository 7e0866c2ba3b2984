package io.rowsync.elasticsearch.search;

import co.elastic.clients.elasticsearch._types.SearchType;
import co.elastic.clients.elasticsearch._types.query_dsl.Query;
import co.elastic.clients.elasticsearch.core.SearchRequest;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rowsync.elasticsearch.Queries;
import io.rowsync.elasticsearch.Reply;
import io.rowsync.elasticsearch.TypedJson;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Which documents to read. Each {@code with} returns a changed copy. The body is a tree, so that a
 * user's query and sort reach the server as they were written.
 */
public final class Search {
  /** How scores are worked out, which matters only to {@code min_score} and to a sort by score. */
  public enum Type {
    QUERY_THEN_FETCH,
    DFS_QUERY_THEN_FETCH
  }

  private final String index;
  private final ObjectNode body;
  private final Type type;
  private final @Nullable String preference;

  private Search(String index, ObjectNode body, Type type, @Nullable String preference) {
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
    return new Search(index, body.deepCopy(), Type.QUERY_THEN_FETCH, null);
  }

  public Search withType(Type newType) {
    return new Search(index, body, newType, preference);
  }

  /** Sets members of the body, in place of any of the same name. */
  public Search with(UnaryOperator<SearchRequest.Builder> members) {
    return new Search(
        index, body().setAll(TypedJson.tree(SearchRequest.of(members::apply))), type, preference);
  }

  /** Goes on behind a {@link Page#lastSort}. */
  public Search withSearchAfter(JsonNode lastSort) {
    return withTree("search_after", lastSort);
  }

  Search withTree(String member, JsonNode value) {
    return new Search(index, body().set(member, value), type, preference);
  }

  /** Makes {@link Hit#version} known. */
  public Search withVersions() {
    return with(s -> s.version(true));
  }

  /**
   * Asks for the vectors that Elasticsearch 9.2 leaves out of a hit. Older servers refuse that: see
   * {@link IndexScan#takesVectors}.
   */
  public Search withVectors() {
    return with(s -> s.source(source -> source.filter(f -> f.excludeVectors(false))));
  }

  /** Keeps the documents that match this query too. Their scores stay as they were. */
  public Search withFilter(Query query) {
    ObjectNode narrowed = TypedJson.tree(Queries.allOf(query));
    if (body.has("query")) {
      narrowed.withObjectProperty("bool").set("must", body.get("query"));
    }
    return withTree("query", narrowed);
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

  @Nullable String preference() {
    return preference;
  }

  /**
   * The parameters of any request. There is no {@code filter_path}: with it the server rewrites
   * each document and rounds its numbers.
   */
  SearchRequest.Builder parameters() {
    return new SearchRequest.Builder()
        .allowPartialSearchResults(false)
        .searchType(
            type == Type.QUERY_THEN_FETCH
                ? SearchType.QueryThenFetch
                : SearchType.DfsQueryThenFetch);
  }

  /** The same and the index, which a request at a point in time must not name. */
  SearchRequest.Builder target() {
    return parameters().index(index).allowNoIndices(false).preference(preference);
  }

  String action() {
    return "read index '" + index + "'";
  }
}
