package io.rowsync.sink.index;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rowsync.elasticsearch.Cluster;
import io.rowsync.elasticsearch.PassingFault;
import io.rowsync.elasticsearch.Reply;
import io.rowsync.elasticsearch.Verdict;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.connect.data.Schema;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Adds to an index the fields of one schema that it does not map yet. */
final class MappingUpdate {
  private static final Logger LOG = LoggerFactory.getLogger(MappingUpdate.class);
  private static final int DEFAULT_FIELD_LIMIT = 1000;

  private final Cluster cluster;
  private final String name;

  MappingUpdate(Cluster cluster, String name) {
    this.cluster = cluster;
    this.name = name;
  }

  /** The server's reason, if it refuses a field. */
  Optional<String> addMissingFields(Schema schema) {
    IndexDefinition index = read();
    while (true) {
      List<NewField> missing = MissingFields.of(schema, index);
      if (missing.isEmpty()) {
        return Optional.empty();
      }
      raiseLimits(index, missing);
      Optional<String> refusal = add(index.name(), missing);
      if (refusal.isEmpty()) {
        return refusal;
      }
      // Another writer may have mapped the field, or added a relation, since it was read.
      IndexDefinition before = index;
      index = read();
      if (index.mapping().equals(before.mapping())) {
        return refusal;
      }
    }
  }

  private IndexDefinition read() {
    return IndexDefinition.writtenThrough(
        name, require(cluster.get(name, "?flat_settings=true"), "read index '" + name + "'"));
  }

  /** Halves a refused update until it finds the field at fault, then tries its fallback. */
  private Optional<String> add(String index, List<NewField> fields) {
    ObjectNode mapping = Reply.JSON.createObjectNode();
    fields.forEach(field -> field.addTo(mapping));
    Reply reply = cluster.put(index, "/_mapping", mapping);
    if (reply.verdict() != Verdict.BAD_RECORD) {
      require(reply, "update the mapping of index '" + index + "'");
      return Optional.empty();
    }
    if (fields.size() > 1) {
      int half = fields.size() / 2;
      return add(index, fields.subList(0, half))
          .or(() -> add(index, fields.subList(half, fields.size())));
    }
    NewField field = fields.get(0);
    NewField fallback = field.withFallback();
    if (fallback == null) {
      return Optional.of(
          "Index '%s' cannot map field '%s': %s If the name is the cause, rename the field."
              .formatted(index, field.path(), reply.describe()));
    }
    LOG.info(
        "Index '{}' cannot map '{}' as {}. Trying {}.",
        index,
        field.path(),
        field.mapping(),
        fallback.mapping());
    return add(index, List.of(fallback));
  }

  /** The server's defaults would refuse ordinary rows. A limit that somebody chose is kept. */
  private void raiseLimits(IndexDefinition index, List<NewField> missing) {
    ObjectNode limits = Reply.JSON.createObjectNode();
    if (missing.stream().anyMatch(NewField::isInNested)) {
      limits.put("index.mapping.nested_objects.limit", 1_000_000);
    }
    // A field counts with its keyword and, at worst, an object around it.
    if (3 * (index.fields().size() + missing.size()) > DEFAULT_FIELD_LIMIT) {
      limits.put("index.mapping.total_fields.limit", 20_000);
    }
    index.settings().fieldNames().forEachRemaining(limits::remove);
    if (!limits.isEmpty()) {
      require(
          cluster.put(index.name(), "/_settings", limits),
          "raise the limits of index '" + index.name() + "'");
    }
  }

  private static JsonNode require(Reply reply, String action) {
    if (reply.status() == 404) {
      throw new PassingFault(404, "Cannot " + action + ": it has just been deleted.");
    }
    return reply.require(action);
  }
}
