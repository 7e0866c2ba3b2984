package io.rowsync.cli.verify;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeExecutor;
import dev.failsafe.RetryPolicy;
import io.rowsync.cli.terminal.Failure;
import io.rowsync.elasticsearch.Cluster;
import io.rowsync.elasticsearch.Reply;
import io.rowsync.elasticsearch.TransientFault;
import io.rowsync.elasticsearch.Verdict;
import io.rowsync.elasticsearch.search.IndexScan;
import io.rowsync.elasticsearch.search.Search;
import io.rowsync.sink.inspect.Destination;
import io.rowsync.sink.inspect.VersionedWriter;
import io.rowsync.sink.inspect.VersionedWriter.Change;
import io.rowsync.sink.inspect.VersionedWriter.Outcome;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/** The index that takes a sink's writes. One that is not there is empty; any fault is thrown. */
final class Index {
  private static final int PAGE_BYTES = 8 << 20;
  private static final FailsafeExecutor<Object> PATIENTLY =
      Failsafe.with(
          RetryPolicy.builder()
              .handle(TransientFault.class)
              .withBackoff(Duration.ofMillis(100), Duration.ofSeconds(5))
              .withMaxRetries(8)
              .build());

  /** An id on the shard of a routing, which is empty for the id's own. */
  record Place(String id, String routing) {}

  private final String name;
  private final Destination sink;
  private final Cluster cluster;
  private final VersionedWriter writer;
  private @Nullable Resolution found;

  Index(Destination sink, String name) {
    this.name = name;
    this.sink = sink;
    this.cluster = sink.cluster();
    this.writer = sink.writer(name);
    this.found = Resolution.of(cluster, name);
  }

  /** As the sink calls it, which may be an alias. */
  String name() {
    return name;
  }

  /** Equal for two names of one index. */
  Object identity() {
    return found == null ? List.of(sink.config().given("connection.url"), name) : found.uuid();
  }

  Optional<String> remark() {
    return found == null ? Optional.of("there is no such index.") : found.remark();
  }

  Map<String, String> mappingDifferences(List<Schema> schemas) {
    return PATIENTLY.get(() -> sink.mappingDifferences(name, schemas));
  }

  void requireComparable() {
    Optional<String> obstacle = found == null ? Optional.empty() : found.obstacle();
    if (obstacle.isPresent()) {
      throw Failure.badInput("Cannot compare " + name + ": " + obstacle.get() + ".");
    }
  }

  /** What is known of one index says nothing about its successor. */
  void requireUnchanged() {
    Resolution now = PATIENTLY.get(() -> Resolution.of(cluster, name));
    if (found != null && (now == null || !now.uuid().equals(found.uuid()))) {
      throw Failure.of(name + " was deleted or moved to another index meanwhile. Start again.");
    }
    found = now;
    requireComparable();
  }

  /** Lets searches see every write so far. Tells whether the user may do that. */
  boolean refresh() {
    if (found == null) {
      return true;
    }
    Reply reply = cluster.post(found.index(), "/_refresh", null);
    if (reply.status() != 403) {
      reply.require("refresh index '" + name + "'");
    }
    return reply.status() != 403;
  }

  Hits all(int typicalBytes) throws InterruptedException {
    return search(Map.of("match_all", Map.of()), typicalBytes);
  }

  /** The copies of some ids on every shard. */
  Hits withIds(Collection<String> ids, int typicalBytes) throws InterruptedException {
    return ids.isEmpty()
        ? new Hits(null)
        : search(Map.of("ids", Map.of("values", ids)), typicalBytes);
  }

  private Hits search(Map<String, ?> query, int typicalBytes) throws InterruptedException {
    if (found == null) {
      return new Hits(null);
    }
    Search search = Search.of(found.index()).with("query", query);
    // A scroll cannot change the size of its pages once it has seen the documents.
    IndexScan.Options usual = IndexScan.Options.DEFAULT;
    int pageSize = Math.min(usual.pageSize(), 1 + PAGE_BYTES / (1 + typicalBytes));
    return new Hits(
        new IndexScan(
            cluster,
            search,
            new IndexScan.Options(pageSize, 1, usual.keepAlive(), usual.patience())));
  }

  /** The copies as last written, whether or not a search would find them yet. */
  Map<Place, Copy> get(List<Place> places) {
    Resolution index = found;
    return index == null ? Map.of() : PATIENTLY.get(() -> get(index.index(), places));
  }

  private Map<Place, Copy> get(String index, List<Place> places) {
    ObjectNode request = Reply.JSON.createObjectNode();
    ArrayNode wanted = request.putArray("docs");
    for (Place place : places) {
      ObjectNode one = wanted.addObject().put("_id", place.id());
      if (!place.routing().isEmpty()) {
        one.put("routing", place.routing());
      }
    }
    String action = "read index '" + name + "'";
    JsonNode answers = cluster.post(index, "/_mget", request).require(action).path("docs");
    Map<Place, Copy> copies = new HashMap<>();
    for (int i = 0; i < places.size(); i++) {
      Place place = places.get(i);
      JsonNode answer = answers.path(i);
      JsonNode error = answer.path("error");
      if (answer.path("found").asBoolean() && answer.path("_source").isObject()) {
        String routing = answer.path("_routing").asText("");
        copies.put(
            place,
            new Copy(
                place.id(), routing, answer.path("_version").asLong(), answer.path("_source")));
      } else if (answer.path("found").asBoolean(true)
          && !error.path("type").asText().equals("routing_missing_exception")) {
        throw new TransientFault(
            200,
            "Cannot %s: no answer for document %s. %s"
                .formatted(action, place.id(), error.path("reason").asText("")));
      }
    }
    return copies;
  }

  /** A request that fails is not repeated, since its documents grow older. */
  List<Outcome> write(List<Change> changes) {
    try {
      if (found == null) {
        writer.create();
      }
      requireUnchanged();
      return writer.write(changes);
    } catch (TransientFault fault) {
      return Collections.nCopies(
          changes.size(), new Outcome(Verdict.RETRY, String.valueOf(fault.getMessage()), 0));
    }
  }
}
