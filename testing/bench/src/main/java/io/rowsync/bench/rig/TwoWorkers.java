package io.rowsync.bench.rig;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.rowsync.bench.data.Dataset;
import io.rowsync.connect.ConnectClient;
import io.rowsync.connect.ConnectorConfig;
import io.rowsync.connect.ServerException;
import io.rowsync.connect.Wait;
import io.rowsync.stack.Broker;
import io.rowsync.stack.Server;
import io.rowsync.stack.Sql;
import io.rowsync.stack.Stack;
import io.rowsync.stack.Tuning;
import io.rowsync.stack.Worker;
import io.rowsync.stack.WorkerSpec;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.kafka.common.errors.RetriableException;

/** A broker and two workers of their own, on which a source loads one table, with no sink. */
public final class TwoWorkers implements AutoCloseable {
  /**
   * One first load.
   *
   * @param seconds from the request for the connector to its last record
   * @param rate records a second, from the first to the last
   * @param cpu of the database, the broker and both workers, in seconds
   * @param records the most that one task sent
   * @param ledger the most ids that one task holds
   */
  public record Result(
      double seconds, double rate, double cpu, long rowsExamined, long records, long ledger) {}

  private static final Duration LIMIT = Duration.ofMinutes(30);
  private static final double LOOK_EVERY_SECONDS = 0.1;

  private final Stack stack = Stack.create(Tuning.FULL_SPEED);
  private final Broker broker = stack.broker();
  private final Servers servers;
  private final Pipeline pipeline;
  private final List<Worker> workers;
  private final Topics topics;
  private int runs;

  public TwoWorkers(Servers servers, Pipeline pipeline) {
    this.servers = servers;
    this.pipeline = pipeline;
    WorkerSpec spec =
        servers.workerSpec().withHeap("1g").withProperty("offset.flush.interval.ms", "1000");
    workers = List.of(stack.worker(broker, spec), stack.worker(broker, spec));
    Server.startAll(workers.toArray(Server[]::new));
    topics = new Topics(broker);
  }

  /** With one partition for each task. Fails unless every row is sent exactly once. */
  public Result load(Dataset dataset, long rows, int tasks, UnaryOperator<String> reroute) {
    Sql sql = servers.sql(dataset);
    String name = "split" + ++runs;
    Site site = new Site(dataset, servers.database(), broker.bootstrapServers(), name + "-");
    List<String> topic = List.of(site.prefix() + dataset.document().name());
    ConnectorConfig source =
        pipeline
            .source()
            .named(name)
            .with(pipeline.placement().apply(site))
            .with("connection.url", reroute.apply(servers.database().url(dataset.database())))
            .with("tasks.max", "" + tasks)
            .with("topic.partitions", "" + tasks);
    long examinedBefore = rowsExamined(sql);
    double cpuBefore = cpu();
    var watch = new Stopwatch();
    connect().create(source);
    await(name, () -> topics.exist(topic) && records(topic) > 0);
    long first = topics.records(topic);
    double firstAt = watch.seconds();
    await(name, () -> records(topic) >= rows);
    double seconds = watch.seconds();
    double cpu = cpu() - cpuBefore;
    long examined = rowsExamined(sql) - examinedBefore;

    await(
        name,
        () ->
            statuses(name, "phase").filter(phase -> phase.asText().equals("following")).count()
                == tasks);
    long ids = statuses(name, "rows").mapToLong(JsonNode::asLong).sum();
    Set<String> hosts =
        Set.copyOf(connect().status(name).path("tasks").findValuesAsText("worker_id"));
    if (topics.records(topic) != rows
        || ids != rows
        || hosts.size() != Math.min(tasks, workers.size())) {
      throw new ServerException(
          "%d rows gave %d records and %d ids, on the workers %s."
              .formatted(rows, topics.records(topic), ids, hosts));
    }
    var result =
        new Result(
            seconds,
            (rows - first) / (seconds - firstAt),
            cpu,
            examined,
            statuses(name, "ends")
                .flatMap(ends -> Stream.of(ends.asText().split(",", -1)))
                .mapToLong(Long::parseLong)
                .max()
                .orElseThrow(),
            statuses(name, "rows").mapToLong(JsonNode::asLong).max().orElseThrow());
    connect().delete(name);
    for (Worker worker : workers) {
      try (var stopping = new SourceMetrics(worker, name)) {
        Wait.until(LIMIT, stopping::isEmpty, () -> "The source does not stop.");
      }
    }
    topics.delete(topic);
    return result;
  }

  /** A topic that was just created may have no leaders yet. */
  private long records(List<String> topic) {
    try {
      return topics.records(topic);
    } catch (CompletionException e) {
      if (e.getCause() instanceof RetriableException) {
        return 0;
      }
      throw e;
    }
  }

  private void await(String source, BooleanSupplier condition) {
    var watch = new Stopwatch();
    for (int look = 1; !condition.getAsBoolean(); look++) {
      if (watch.seconds() > LIMIT.toSeconds()) {
        throw new ServerException("The load of " + source + " does not end.");
      }
      if (look % 20 == 0) {
        connect().throwIfFailed(source);
      }
      Stopwatch.sleep(LOOK_EVERY_SECONDS);
    }
  }

  private Stream<JsonNode> statuses(String source, String field) {
    return connect()
        .offsets(source)
        .valueStream()
        .map(entry -> entry.path("offset").path("status." + field));
  }

  private double cpu() {
    return Stream.concat(Stream.of(servers.database(), broker), workers.stream())
        .mapToDouble(server -> server.cpuTime().toMillis() / 1e3)
        .sum();
  }

  private static long rowsExamined(Sql sql) {
    return sql.query("SHOW GLOBAL STATUS LIKE 'Handler\\_read\\_%'").stream()
        .mapToLong(row -> Long.parseLong(requireNonNull(row.get("Value"))))
        .sum();
  }

  private ConnectClient connect() {
    return workers.get(0).client();
  }

  @Override
  public void close() {
    topics.close();
    stack.close();
  }
}
