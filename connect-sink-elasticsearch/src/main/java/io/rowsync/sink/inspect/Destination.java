package io.rowsync.sink.inspect;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.rowsync.elasticsearch.Cluster;
import io.rowsync.sink.config.SinkConfig;
import io.rowsync.sink.config.SinkKeys;
import io.rowsync.sink.index.GeneratedMapping;
import io.rowsync.sink.write.Translator;
import io.rowsync.sink.write.Write;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/** A sink's config at work outside Connect. It has no connection until one is asked for. */
public final class Destination implements AutoCloseable {
  private static final String PRIVILEGES =
      "Comparing takes the index privileges read and manage, and repairing takes write too.";
  private static final int CONNECTIONS = 2;

  private final SinkConfig config;
  private final Translator translator;
  private @Nullable Cluster cluster;

  public Destination(Map<String, String> properties) {
    config = new SinkConfig(properties);
    config
        .conflicts()
        .forEach(
            (key, problem) -> {
              throw new ConfigException(key + ": " + problem);
            });
    translator = new Translator(config, false);
  }

  public SinkConfig config() {
    return config;
  }

  public String indexOf(String topic) {
    return config.indexNames().of(topic);
  }

  /** As {@link Translator#translate}. */
  public @Nullable Indexed translate(SinkRecord record) {
    Write write = translator.translate(record);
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
