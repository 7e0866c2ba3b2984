package io.rowsync.elasticsearch.search;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rowsync.elasticsearch.PassingFault;
import io.rowsync.elasticsearch.Reply;
import io.rowsync.elasticsearch.Verdict;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A complete reply to a search. No tree is built of its documents. */
public final class Page {
  private final byte[] body;
  private final int size;
  private final ObjectNode summary = Reply.JSON.createObjectNode();
  private final List<Hit> hits = new ArrayList<>();
  private boolean hasHits;
  private @Nullable RawJson rawSort;
  private JsonNode lastSort = MissingNode.getInstance();

  private Page(byte[] body, int size) {
    this.body = body;
    this.size = size;
  }

  /**
   * @param size the number of hits that was asked for
   * @throws PassingFault also for a reply that lacks a shard, timed out or is cut off
   */
  static Page of(Reply reply, int size, String action) {
    if (reply.verdict() != Verdict.OK) {
      throw reply.failure(action);
    }
    Page page = new Page(reply.body(), size);
    String flaw;
    try (JsonParser parser = reply.parser()) {
      page.read(parser);
      flaw = page.flaw();
    } catch (IOException e) {
      flaw = "the reply is cut off, or is not JSON.";
    }
    if (flaw != null) {
      throw new PassingFault(reply.status(), "Cannot " + action + ": " + flaw);
    }
    return page;
  }

  public List<Hit> hits() {
    return hits;
  }

  /** Whether more hits may follow. */
  public boolean isFull() {
    return hits.size() >= size;
  }

  /** The {@code search_after} of the next page. */
  public JsonNode lastSort() {
    return lastSort;
  }

  /** The matches on all pages, if the search had them counted. */
  long total() {
    JsonNode total = summary.path("total");
    return total.isObject() ? total.path("value").asLong() : total.asLong();
  }

  String text(String member, String otherwise) {
    return summary.path(member).asText(otherwise);
  }

  int bytes() {
    return body.length;
  }

  private @Nullable String flaw() {
    JsonNode shards = summary.path("_shards");
    JsonNode clusters = summary.path("_clusters");
    if (!hasHits || !shards.isObject()) {
      return "the reply is not that of a search.";
    }
    if (summary.path("timed_out").asBoolean()) {
      return "the search timed out on the server.";
    }
    if (shards.path("failed").asInt() > 0 || !allSucceeded(shards)) {
      return "not every shard answered. " + shards.at("/failures/0/reason/reason").asText("");
    }
    return allSucceeded(clusters) ? null : "not every cluster answered.";
  }

  private static boolean allSucceeded(JsonNode counts) {
    return counts.path("successful").asInt() >= counts.path("total").asInt();
  }

  private void read(JsonParser parser) throws IOException {
    if (parser.nextToken() == JsonToken.START_OBJECT) {
      readMembers(parser);
    }
    if (rawSort != null) {
      lastSort = rawSort.tree();
    }
  }

  /** The hits are at {@code hits.hits}. All that stands around them goes into the summary. */
  private void readMembers(JsonParser parser) throws IOException {
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      JsonToken value = parser.nextToken();
      if (!name.equals("hits")) {
        summary.set(name, parser.readValueAsTree());
      } else if (value == JsonToken.START_OBJECT) {
        readMembers(parser);
      } else if (value == JsonToken.START_ARRAY) {
        hasHits = true;
        while (parser.nextToken() == JsonToken.START_OBJECT) {
          hits.add(readHit(parser));
        }
      }
    }
  }

  private Hit readHit(JsonParser parser) throws IOException {
    Hit hit = new Hit();
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      parser.nextToken();
      switch (name) {
        case "_index" -> hit.index = parser.getText();
        case "_id" -> hit.id = parser.getText();
        case "_routing" -> hit.routing = parser.getText();
        case "_version" -> hit.version = parser.getLongValue();
        case "_seq_no" -> hit.sequence = parser.getLongValue();
        case "_primary_term" -> hit.primaryTerm = parser.getLongValue();
        case "_source" -> hit.source = new RawJson(body, parser);
        case "sort" -> rawSort = new RawJson(body, parser);
        default -> parser.skipChildren();
      }
    }
    return hit;
  }
}
