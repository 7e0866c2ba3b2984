package io.rowsync.elasticsearch.search;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rowsync.elasticsearch.Reply;
import io.rowsync.elasticsearch.TransientFault;
import io.rowsync.elasticsearch.Verdict;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A complete reply to a search. No tree is built of its documents. */
public final class Page {
  private static final String SORT = "\"sort\":";
  private static final int TAIL_BYTES = 4096;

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
   * @throws TransientFault also for a reply that lacks a shard, timed out or is cut off
   */
  static Page of(Reply reply, int size, String action) {
    if (reply.verdict() != Verdict.OK) {
      throw reply.failure(action);
    }
    return of(reply.body(), size, action);
  }

  static Page of(byte[] body, int size, String action) {
    Page page = new Page(body, size);
    String flaw;
    try {
      page.read(new JsonCursor(body, 0));
      flaw = page.flaw();
    } catch (IOException | NumberFormatException e) {
      flaw = "the reply is cut off, or is not JSON.";
    }
    if (flaw != null) {
      throw new TransientFault(200, "Cannot " + action + ": " + flaw);
    }
    return page;
  }

  /** A guess at {@link #lastSort} from the reply's last bytes. Nothing has been checked. */
  static Optional<JsonNode> likelyLastSort(Reply reply) {
    byte[] body = reply.body();
    int tail = Math.max(0, body.length - TAIL_BYTES);
    int name = new String(body, tail, body.length - tail, ISO_8859_1).lastIndexOf(SORT);
    try {
      return name < 0
          ? Optional.empty()
          : Optional.of(new JsonCursor(body, tail + name + SORT.length()).value().tree());
    } catch (IOException e) {
      return Optional.empty();
    }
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

  private void read(JsonCursor json) throws IOException {
    json.require('{');
    readMembers(json);
    if (rawSort != null) {
      lastSort = rawSort.tree();
    }
  }

  /** The hits are at {@code hits.hits}. All that stands around them goes into the summary. */
  private void readMembers(JsonCursor json) throws IOException {
    for (String name = json.nextName(); name != null; name = json.nextName()) {
      if (!name.equals("hits")) {
        summary.set(name, json.value().tree());
      } else if (json.take('{')) {
        readMembers(json);
      } else {
        json.require('[');
        hasHits = true;
        while (json.hasMoreBefore(']')) {
          hits.add(readHit(json));
        }
      }
    }
  }

  private Hit readHit(JsonCursor json) throws IOException {
    Hit hit = new Hit();
    json.require('{');
    for (String name = json.nextName(); name != null; name = json.nextName()) {
      RawJson value = json.value();
      switch (name) {
        case "_index" -> hit.index = value.text();
        case "_id" -> hit.id = value.text();
        case "_routing" -> hit.routing = value.text();
        case "_version" -> hit.version = Long.parseLong(value.text());
        case "_seq_no" -> hit.sequence = Long.parseLong(value.text());
        case "_primary_term" -> hit.primaryTerm = Long.parseLong(value.text());
        case "_source" -> hit.source = value;
        case "sort" -> rawSort = value;
        default -> {}
      }
    }
    return hit;
  }
}
