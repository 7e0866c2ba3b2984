package io.rowsync.bench.rig;

import io.rowsync.connect.ConnectorConfig;
import io.rowsync.stack.Database;
import io.rowsync.stack.Engine;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** Stock Debezium's snapshot into Rowsync's sink, as the example configs set them up. */
public final class DebeziumPipelines {
  public static final String VERSION = "3.7.1.Final";

  private DebeziumPipelines() {}

  public static Pipeline examples(Path configFolder) {
    return new Pipeline(
        "Stock Debezium",
        ConnectorConfig.read(configFolder.resolve("debezium-source.json"))
            .with("snapshot.locking.mode", "none")
            .with("include.schema.changes", "false")
            .with("producer.override.compression.type", "lz4")
            .with("producer.override.batch.size", "524288"),
        ConnectorConfig.read(configFolder.resolve("debezium-sink.json")).without("topics.regex"),
        DebeziumPipelines::placement,
        true);
  }

  private static Map<String, String> placement(Site site) {
    var settings = new HashMap<String, String>();
    if (site.database().engine() == Engine.MARIADB) {
      settings.put("connector.class", "io.debezium.connector.mariadb.MariaDbConnector");
    }
    settings.put("database.hostname", "127.0.0.1");
    settings.put("database.port", Integer.toString(site.database().port()));
    settings.put("database.user", Database.ADMIN);
    settings.put("database.password", site.database().password());
    settings.put("database.include.list", site.dataset().database());
    settings.put(
        "table.include.list", site.dataset().database() + "." + site.dataset().document().table());
    settings.put("schema.history.internal.kafka.bootstrap.servers", site.broker());
    settings.put("schema.history.internal.kafka.topic", site.prefix() + "history");
    settings.put("transforms", "route");
    settings.put("transforms.route.type", "org.apache.kafka.connect.transforms.RegexRouter");
    settings.put("transforms.route.regex", ".*\\.(.*)");
    settings.put("transforms.route.replacement", site.prefix() + "$1");
    return settings;
  }
}
