package io.rowsync.sink.inspect;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.rowsync.elasticsearch.Cluster;
import io.rowsync.record.TypesHeader;
import io.rowsync.sink.config.SinkConfig;
import io.rowsync.sink.config.SinkKeys;
import io.rowsync.sink.index.GeneratedMapping;
import io.rowsync.sink.index.IndexDefinition;
import io.rowsync.sink.index.Indices;
import io.rowsync.sink.index.Sample;
import io.rowsync.sink.write.Origin;
import io.rowsync.sink.write.Shape;
import io.rowsync.sink.write.Translator;
import io.rowsync.sink.write.Write;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/** A sink's config at work outside Connect. It has no connection until one is asked for. */
public final class Destination implements AutoCloseable {
  private static final String PRIVILEGES =
      "Comparing takes the index privileges read and manage, and repairing takes write too.";
  private static final int CONNECTIONS = 2;

  private final SinkSettings settings;
  private final SinkConfig config;
  private final Translator translator;
  private @Nullable Cluster cluster;

  public Destination(Map<String, String> properties) {
    settings = new SinkSettings(properties);
    config = settings.config;
    config
        .conflicts()
        .forEach(
            (key, problem) -> {
              throw new ConfigException(key + ": " + problem);
            });
    translator = new Translator(config, false);
  }

  public SinkSettings settings() {
    return settings;
  }

  public String indexOf(String topic) {
    return config.indexNames().of(topic);
  }

  /** As {@link Translator#translate}. */
  public @Nullable Indexed translate(SinkRecord record) {
    Write write = translator.translate(record);
    Origin origin = write == null ? null : write.origin();
    if (origin != null && origin.problem() != null) {
      throw new DataException(origin.problem());
    }
    return write == null
        ? null
        : new Indexed(
            write.index(),
            write.id(),
            requireNonNullElse(write.routing(), ""),
            requireNonNullElse(write.json(), Indexed.NO_DOCUMENT),
            write.shape());
  }

  /** Whether {@link #translate} leaves the key and the JSON of such a record as they are. */
  public boolean writesUnchanged(Schema schema) {
    return !config.ignoresKeys()
        && !config.appends()
        && config.template(SinkKeys.ID) == null
        && config.template(SinkKeys.ROUTING) == null
        && schema.field(Translator.ID_FIELD) == null;
  }

  /** The mapping of a new index that takes documents of these schemas. */
  public JsonNode mapping(List<Schema> schemas) {
    JsonNode mapping = config.mappings();
    if (config.managesMappings()) {
      for (Schema schema : schemas) {
        mapping = GeneratedMapping.of(mapping, schema);
      }
    }
    return mapping;
  }

  /** For each field of an index that a reindex would map in another way, a sentence. */
  public Map<String, String> mappingDifferences(String index, List<Schema> schemas) {
    IndexDefinition found =
        config.managesMappings() ? IndexDefinition.read(cluster(), index) : null;
    return found == null
        ? Map.of()
        : GeneratedMapping.differences(found, config.mappings(), schemas);
  }

  /**
   * Creates the next index of one whose fields were retyped, and maps it by the new types. Else the
   * topic's oldest records would decide.
   */
  public void mapAhead(String index, Map<String, IndexReport.Retyped> retyped) {
    Indices indices = new Indices(cluster(), config);
    retyped.forEach(
        (name, record) -> {
          Shape shape = Shape.ofHints(TypesHeader.decode(record.types()));
          indices.prepare(
              new Indices.Kind(index, shape, null), new Sample(name, record.version(), shape));
        });
  }

  public Cluster cluster() {
    if (cluster == null) {
      cluster = new Cluster(config.connection(), CONNECTIONS, PRIVILEGES);
    }
    return cluster;
  }

  /** Writes to an index or an alias, beside the sink's tasks. */
  public VersionedWriter writer(String index) {
    return new VersionedWriter(cluster(), config, index);
  }

  @Override
  public void close() {
    if (cluster != null) {
      cluster.close();
    }
  }
}
