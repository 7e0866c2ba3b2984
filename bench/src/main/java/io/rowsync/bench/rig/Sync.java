package io.rowsync.bench.rig;

import static java.util.Objects.requireNonNull;

import io.rowsync.bench.data.Dataset;
import io.rowsync.stack.ConnectClient;
import io.rowsync.stack.ConnectorConfig;
import io.rowsync.stack.Sql;
import io.rowsync.stack.StackException;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;

/** A pipeline at work on a dataset. */
public final class Sync {
  private static final double LOOK_EVERY_SECONDS = 0.05;
  private static final double STATUS_EVERY_SECONDS = 2;
  private static final double LIMIT_SECONDS = 1800;

  private final Servers servers;
  private final Dataset dataset;
  private final Indices indices;
  private final ConnectorConfig source;
  private final ConnectorConfig sink;

  /** Creates the indices; the connectors start with {@link #load}. */
  Sync(Servers servers, Pipeline pipeline, Dataset dataset, String name) {
    this.servers = servers;
    this.dataset = dataset;
    this.indices = new Indices(servers, dataset, name + "-");
    ConnectorConfig reading =
        pipeline
            .source()
            .named(name + "-source")
            .with(pipeline.selection().apply(dataset))
            .with(servers.databaseSettings(dataset))
            .with("kafka.bootstrap.servers", servers.brokerAddress())
            .with("topic.prefix", name + "-");
    if (reading.config().containsKey("transforms.enrich.type")) {
      for (var setting : servers.databaseSettings(dataset).entrySet()) {
        reading = reading.with("transforms.enrich." + setting.getKey(), setting.getValue());
      }
    }
    this.source = reading;
    this.sink =
        pipeline
            .sink()
            .named(name + "-sink")
            .with("connection.url", servers.elasticsearchUrl())
            .with("topics", String.join(",", indices.names()));
  }

  /** Starts the connectors, and times them from the first POST to the last document's write. */
  Load load() {
    long documents = indices.expectedCount();
    Cpu before = servers.cpu();
    var watch = new Stopwatch();
    connect().create(source);
    // A sink that came first would have the broker create the topics, with the wrong settings.
    await("the topics", () -> servers.topics().exist(indices.names()));
    connect().create(sink);
    return awaitWrites(documents, documents, Map.of("match_all", Map.of()), watch, before);
  }

  /** Runs a statement, and times from its commit until so many documents match the query. */
  public Load change(String statement, long documents, Map<String, ?> query) {
    long writes = indices.writes() + documents;
    sql().execute(statement);
    return awaitWrites(writes, documents, query, new Stopwatch(), servers.cpu());
  }

  private Load awaitWrites(
      long writes, long documents, Map<String, ?> query, Stopwatch watch, Cpu before) {
    // The counter is cheap to watch, but a document that was written twice counts twice.
    await(documents + " documents", () -> indices.writes() >= writes);
    var load = new AtomicReference<Load>();
    await(
        documents + " documents that match " + query,
        () -> {
          load.set(new Load(documents, watch.seconds(), servers.cpu().since(before)));
          return indices.count(query) >= documents;
        });
    return requireNonNull(load.get());
  }

  /** Returns once the condition holds; throws if a connector fails first. */
  public void await(String what, BooleanSupplier condition) {
    var watch = new Stopwatch();
    double nextStatus = STATUS_EVERY_SECONDS;
    while (!condition.getAsBoolean()) {
      if (watch.seconds() > LIMIT_SECONDS) {
        throw new StackException("Waited in vain for " + what + ".");
      }
      if (watch.seconds() > nextStatus) {
        nextStatus = watch.seconds() + STATUS_EVERY_SECONDS;
        throwIfFailed();
      }
      Stopwatch.sleep(LOOK_EVERY_SECONDS);
    }
  }

  public void throwIfFailed() {
    connect().throwIfFailed(source.name());
    connect().throwIfFailed(sink.name());
  }

  /** Returns once Rowsync's source has finished its first load and has read its ledger back. */
  public void awaitSettled() {
    try (var metrics = new SourceMetrics(servers.worker(), source.name())) {
      int documents = dataset.documents().size();
      await(
          "the ledger",
          () ->
              metrics.sum("first-load-done") == documents
                  && metrics.sum("ledger-loaded") == documents);
    }
  }

  /** How many records the source has written. */
  public long records() {
    return servers.topics().records(indices.names());
  }

  public Dataset dataset() {
    return dataset;
  }

  public Indices indices() {
    return indices;
  }

  public Sql sql() {
    return servers.sql(dataset);
  }

  /** Removes connectors, topics and indices, so that they cost the next run nothing. */
  void remove() {
    connect().delete(sink.name());
    connect().delete(source.name());
    try (var metrics = new SourceMetrics(servers.worker(), source.name())) {
      // A task that is still stopping would create its topics again.
      await("the source to stop", metrics::isEmpty);
    }
    servers.topics().delete(indices.names());
    indices.delete();
  }

  private ConnectClient connect() {
    return servers.worker().client();
  }
}
