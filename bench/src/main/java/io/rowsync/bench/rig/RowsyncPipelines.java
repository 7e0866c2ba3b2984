package io.rowsync.bench.rig;

import io.rowsync.bench.data.Dataset;
import io.rowsync.stack.ConnectorConfig;
import java.nio.file.Path;
import java.util.Map;

/** Rowsync as the example configs set it up, and with nothing set. */
public final class RowsyncPipelines {
  private RowsyncPipelines() {}

  public static Pipeline examples(Path configFolder) {
    return new Pipeline(
        "Rowsync",
        ConnectorConfig.read(configFolder.resolve("source-tables.json"))
            .without("table.include.list"),
        ConnectorConfig.read(configFolder.resolve("sink.json")).without("topics.regex", "index"),
        Dataset::sourceSettings);
  }

  /** Keeps the worker's JsonConverter, and Kafka's producer and consumer defaults. */
  public static Pipeline untuned() {
    return new Pipeline(
        "Rowsync, stock converters, untuned",
        new ConnectorConfig(
            "source", Map.of("connector.class", "io.rowsync.source.SqlSourceConnector")),
        new ConnectorConfig(
            "sink", Map.of("connector.class", "io.rowsync.sink.IndexSinkConnector")),
        Dataset::sourceSettings);
  }
}
