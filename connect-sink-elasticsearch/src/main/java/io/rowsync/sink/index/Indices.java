package io.rowsync.sink.index;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.rowsync.elasticsearch.Cluster;
import io.rowsync.elasticsearch.Reply;
import io.rowsync.elasticsearch.Verdict;
import io.rowsync.sink.config.SinkConfig;
import io.rowsync.sink.write.Shape;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes sure that an index exists and maps a document's fields before the document is written.
 *
 * <p>An index is created with no generated field, so that the server applies its templates, and
 * then gets the fields that it still lacks. Reading the templates would take a cluster privilege.
 */
public final class Indices {
  /** Changes when the index is made anew, or an alias is moved. */
  public static final String IDENTITY = "/_settings/index.uuid";

  private static final Logger LOG = LoggerFactory.getLogger(Indices.class);
  private static final long CHECK_INTERVAL_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
  private static final int MAX_SHAPES = 1000;

  private final Cluster cluster;
  private final boolean enabled;
  private final @Nullable DataStreams streams;
  private final JsonNode newIndex;
  private final Map<String, Known> known = new ConcurrentHashMap<>();

  /** What was last seen of one name. Its lock makes senders wait for a mapping under way. */
  private static final class Known {
    final Set<Shape> mapped = new HashSet<>();
    JsonNode identity = MissingNode.getInstance();
    @Nullable String alias;
    boolean aliasIsSettled;

    long nextCheck = System.nanoTime();
  }

  /**
   * An index that is ready.
   *
   * @param alias what to write documents to in place of the index
   * @param refusal the reason, if the index cannot take documents of the shape
   */
  public record Prepared(@Nullable String alias, Optional<String> refusal) {}

  public Indices(Cluster cluster, SinkConfig config) {
    this.cluster = cluster;
    enabled = config.managesMappings();
    streams = config.appends() ? new DataStreams(cluster) : null;
    newIndex = config.newIndex();
  }

  public Prepared prepare(String name, @Nullable Shape shape) {
    if (enabled && streams != null) {
      streams.prepare(name);
    }
    if (!enabled || streams != null) {
      return new Prepared(null, Optional.empty());
    }
    Known index = known.computeIfAbsent(name, unused -> new Known());
    synchronized (index) {
      // A task spends at most ten requests a second on noticing a new index or a moved alias.
      if (System.nanoTime() - index.nextCheck >= 0) {
        check(name, index);
        index.nextCheck = System.nanoTime() + CHECK_INTERVAL_NANOS * known.size();
      }
      if (shape == null || index.mapped.contains(shape)) {
        return new Prepared(index.alias, Optional.empty());
      }
      Optional<String> refusal = new MappingUpdate(cluster, name).addMissingFields(shape.schema());
      if (index.mapped.size() > MAX_SHAPES) {
        index.mapped.clear();
      }
      if (refusal.isEmpty()) {
        index.mapped.add(shape);
      }
      return new Prepared(index.alias, refusal);
    }
  }

  /** After a write that found the alias gone, or on several indices. */
  public void lookAgain(String name) {
    Known index = known.get(name);
    if (index != null) {
      synchronized (index) {
        index.aliasIsSettled = false;
        index.nextCheck = System.nanoTime();
      }
    }
  }

  private void check(String name, Known index) {
    Reply reply = cluster.get(name, IDENTITY);
    if (reply.status() == 404 && reply.isFromElasticsearch()) {

      reply = create(name);
    }
    JsonNode identity = reply.require("read index '" + name + "'");

    if (!identity.equals(index.identity)) {
      if (identity.has(name) && index.identity.has(name)) {
        LOG.warn(
            "Index '{}' was deleted and lacks the documents written before. To refill it, stop this"
                + " connector, delete the index, reset the connector's offsets (DELETE"
                + " /connectors/NAME/offsets) and resume it.",
            name);
      }
      // Of an alias's several indices, the older ones may be read-only.
      if (identity.size() == 1) {
        DeleteMemory.extend(cluster, name);
      }
      index.identity = identity;
      index.mapped.clear();
      index.aliasIsSettled = false;
    }
    if (!index.aliasIsSettled) {
      index.alias = WriteAlias.of(cluster, name, identity);
      index.aliasIsSettled = true;
    }
  }

  private Reply create(String name) {
    Reply created = cluster.put(name, "", newIndex);
    Reply identity = cluster.get(name, IDENTITY);
    if (created.verdict() == Verdict.OK) {
      LOG.info("Created index '{}'.", name);
    }
    // A refusal does not matter if another task has just created it.
    if (identity.status() == 404) {
      throw created.failure("create index '" + name + "'");
    }
    return identity;
  }
}
