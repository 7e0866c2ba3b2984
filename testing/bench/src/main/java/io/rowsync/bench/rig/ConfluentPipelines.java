package io.rowsync.bench.rig;

import io.rowsync.connect.ConnectorConfig;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Confluent's JDBC source and Elasticsearch sink, which the user supplies. */
public final class ConfluentPipelines {
  private ConfluentPipelines() {}

  /** Only what it takes to follow a table and to index its rows by key. */
  public static Pipeline defaults() {
    Map<String, String> source =
        Map.of(
            "connector.class", "io.confluent.connect.jdbc.JdbcSourceConnector",
            "mode", "timestamp+incrementing",
            "timestamp.column.name", "updated_at",
            "incrementing.column.name", "id",
            "transforms", "key,id",
            "transforms.key.type", "org.apache.kafka.connect.transforms.ValueToKey",
            "transforms.key.fields", "id",
            "transforms.id.type", "org.apache.kafka.connect.transforms.ExtractField$Key",
            "transforms.id.field", "id");
    Map<String, String> sink =
        Map.of("connector.class", "io.confluent.connect.elasticsearch.ElasticsearchSinkConnector");
    return new Pipeline(
        "Confluent, default",
        new ConnectorConfig("source", source),
        new ConnectorConfig("sink", sink),
        ConfluentPipelines::placement,
        true);
  }

  /** Also polls every 100 ms, and does not wait 5 s for a batch to fill. */
  public static Pipeline eager() {
    return tuned()
        .titled("Confluent, tuned, polling at 100 ms")
        .with(List.of("source.poll.interval.ms=100", "source.poll.linger.ms=10"));
  }

  /** Schemaless JSON, cursor fetch, batches of 5,000 and a batching, compressing producer. */
  public static Pipeline tuned() {
    return defaults()
        .titled("Confluent, tuned")
        .with(
            List.of(
                "source.value.converter=org.apache.kafka.connect.json.JsonConverter",
                "source.value.converter.schemas.enable=false",
                "source.value.converter.decimal.format=NUMERIC",
                "source.connection.useCursorFetch=true",
                "source.batch.max.rows=5000",
                "source.producer.override.compression.type=lz4",
                "source.producer.override.batch.size=524288",
                "source.producer.override.linger.ms=20",
                "sink.value.converter=org.apache.kafka.connect.json.JsonConverter",
                "sink.value.converter.schemas.enable=false",
                "sink.schema.ignore=true",
                "sink.batch.size=5000",
                "sink.max.buffered.records=25000",
                "sink.consumer.override.max.poll.records=5000",
                // The default of 3 s resends large requests to a busy server.
                "sink.read.timeout.ms=60000"));
  }

  private static Map<String, String> placement(Site site) {
    var settings = new HashMap<>(site.connection());
    settings.put("catalog.pattern", site.dataset().database());
    settings.put("table.whitelist", site.dataset().document().table());
    settings.put("topic.prefix", site.prefix());
    return settings;
  }
}
