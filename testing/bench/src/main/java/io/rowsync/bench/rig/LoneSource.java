package io.rowsync.bench.rig;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rowsync.bench.data.Dataset;
import io.rowsync.connect.ConnectClient;
import io.rowsync.connect.ConnectorConfig;
import io.rowsync.connect.ServerException;
import io.rowsync.connect.Unchecked;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** Rowsync's source on one table, with no sink behind its topic. */
public final class LoneSource {
  private static final Duration LIMIT = Duration.ofHours(3);
  private static final double STATUS_EVERY_SECONDS = 2;

  private final Servers servers;
  private final ConnectorConfig config;
  private final String topic;
  private final Path ledgerFolder;
  private final SourceMetrics metrics;

  LoneSource(Servers servers, Pipeline pipeline, Dataset dataset, String name) {
    Site site = servers.site(dataset, name + "-");
    this.servers = servers;
    this.topic = site.prefix() + dataset.document().name();
    this.ledgerFolder = servers.newFolder();
    this.config =
        pipeline
            .source()
            .named(name + "-source")
            .with(pipeline.placement().apply(site))
            .with("ledger.dir", ledgerFolder.toString());
    this.metrics = new SourceMetrics(servers.worker(), config.name());
  }

  /** Times the first load until Kafka has all of its records. */
  public Load load(long rows) {
    Cpu before = servers.cpu();
    var watch = new Stopwatch();
    connect().create(config);
    awaitMetric("first-load-done");
    await("the load's records", () -> records() >= rows);
    return new Load(rows, watch.seconds(), servers.cpu().since(before));
  }

  /** Returns when its tasks have ended. */
  public void stop() {
    connect().request("PUT", path() + "/stop", null);
    await(
        "the source to stop",
        () -> metrics.isEmpty() && connect().status(config.name()).path("tasks").isEmpty());
  }

  public void resume() {
    connect().request("PUT", path() + "/resume", null);
  }

  /** While it is stopped, gives it its first config with these changes. */
  public void configure(Map<String, String> changes) {
    connect().update(config.with(changes));
  }

  /** While it is stopped, has its next start compare every row, as {@code run --once} does. */
  public void requestComparison() {
    JsonNode offsets = connect().offsets(config.name());
    for (JsonNode entry : offsets) {
      ((ObjectNode) entry.path("offset")).put("loaded", false).remove("loaded.through");
    }
    connect().request("PATCH", path() + "/offsets", Map.of("offsets", offsets));
  }

  /** While it is stopped. */
  public void emptyDisk() {
    Unchecked.run(
        "empty " + ledgerFolder,
        () -> {
          try (Stream<Path> files = Files.walk(ledgerFolder)) {
            for (Path file : files.skip(1).sorted(Comparator.reverseOrder()).toList()) {
              Files.delete(file);
            }
          }
        });
  }

  /** Returns once a flag is set in every task. */
  public void awaitMetric(String flag) {
    await(flag, () -> metrics.isSetInAll(flag));
  }

  /** How many records the running tasks have fetched from the topic. */
  public long recordsReadBack() {
    return metrics.recordsFetched();
  }

  public long records() {
    return servers.topics().records(List.of(topic));
  }

  /** Sees the records that are written from now on. The caller closes it. */
  public Arrivals arrivals() {
    return servers.topics().arrivals(topic);
  }

  /** The longer it has waited, the less often it looks. */
  public void await(String what, BooleanSupplier condition) {
    var watch = new Stopwatch();
    double nextStatus = STATUS_EVERY_SECONDS;
    while (!condition.getAsBoolean()) {
      if (watch.seconds() > LIMIT.toSeconds()) {
        throw new ServerException("Waited in vain for " + what + ".");
      }
      if (watch.seconds() > nextStatus) {
        nextStatus = watch.seconds() + STATUS_EVERY_SECONDS;
        connect().throwIfFailed(config.name());
      }
      Stopwatch.sleep(Math.min(0.5, 0.02 + watch.seconds() / 100));
    }
  }

  public void remove() {
    connect().delete(config.name());
    // A task that is still stopping would create its topic again.
    await("the source to end", metrics::isEmpty);
    metrics.close();
    servers.topics().delete(List.of(topic));
  }

  private String path() {
    return ConnectClient.path(config.name());
  }

  private ConnectClient connect() {
    return servers.worker().client();
  }
}
