package io.rowsync.cli.verify;

import co.elastic.clients.elasticsearch._types.query_dsl.Query;
import com.fasterxml.jackson.databind.JsonNode;
import io.rowsync.cli.terminal.Failure;
import io.rowsync.elasticsearch.Cluster;
import io.rowsync.elasticsearch.DocumentApi.Address;
import io.rowsync.elasticsearch.Reply;
import io.rowsync.elasticsearch.Retry;
import io.rowsync.elasticsearch.TransientFault;
import io.rowsync.elasticsearch.Verdict;
import io.rowsync.elasticsearch.search.IndexScan;
import io.rowsync.elasticsearch.search.Search;
import io.rowsync.sink.inspect.Destination;
import io.rowsync.sink.inspect.VersionedWriter;
import io.rowsync.sink.inspect.VersionedWriter.Change;
import io.rowsync.sink.inspect.VersionedWriter.Outcome;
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
  private static final int RETRIES = 8;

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
    return found == null ? List.of(sink.settings().url(), name) : found.uuid();
  }

  Optional<String> remark() {
    return found == null ? Optional.of("there is no such index.") : found.remark();
  }

  Map<String, String> mappingDifferences(List<Schema> schemas) {
    return Retry.atMost(RETRIES, () -> sink.mappingDifferences(name, schemas));
  }

  void requireComparable() {
    Optional<String> obstacle = found == null ? Optional.empty() : found.obstacle();
    if (obstacle.isPresent()) {
      throw Failure.badInput("Cannot compare " + name + ": " + obstacle.get() + ".");
    }
  }

  /** What is known of one index says nothing about its successor. */
  void requireUnchanged() {
    Resolution now = Retry.atMost(RETRIES, () -> Resolution.of(cluster, name));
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
    Reply reply = cluster.indices().refresh(found.index());
    if (reply.status() != 403) {
      reply.require("refresh index '" + name + "'");
    }
    return reply.status() != 403;
  }

  Hits all(int typicalBytes) throws InterruptedException {
    return search(Query.of(q -> q.matchAll(all -> all)), typicalBytes);
  }

  /** The copies of some ids on every shard. */
  Hits withIds(Collection<String> ids, int typicalBytes) throws InterruptedException {
    return ids.isEmpty()
        ? new Hits(null)
        : search(Query.of(q -> q.ids(i -> i.values(List.copyOf(ids)))), typicalBytes);
  }

  private Hits search(Query query, int typicalBytes) throws InterruptedException {
    if (found == null) {
      return new Hits(null);
    }
    Search search = Search.of(found.index()).with(s -> s.query(query));
    // A scroll cannot change the size of its pages once it has seen the documents.
    IndexScan.Options usual = IndexScan.Options.DEFAULT;
    int pageSize = Math.min(usual.pageSize(), 1 + PAGE_BYTES / (1 + typicalBytes));
    return new Hits(
        new IndexScan(
            cluster,
            search,
            new IndexScan.Options(pageSize, 1, usual.keepAlive(), usual.retryTimeout())));
  }

  /** The copies as last written, whether or not a search would find them yet. */
  Map<Address, Copy> get(List<Address> places) {
    Resolution index = found;
    return index == null ? Map.of() : Retry.atMost(RETRIES, () -> get(index.index(), places));
  }

  private Map<Address, Copy> get(String index, List<Address> places) {
    String action = "read index '" + name + "'";
    JsonNode answers = cluster.documents().get(index, places).require(action).path("docs");
    Map<Address, Copy> copies = new HashMap<>();
    for (int i = 0; i < places.size(); i++) {
      Address place = places.get(i);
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
        writer.create(changes);
      }
      requireUnchanged();
      return writer.write(changes);
    } catch (TransientFault fault) {
      return Collections.nCopies(
          changes.size(), new Outcome(Verdict.RETRY, String.valueOf(fault.getMessage()), 0));
    }
  }
}
