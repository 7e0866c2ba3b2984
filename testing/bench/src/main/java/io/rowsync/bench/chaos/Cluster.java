package io.rowsync.bench.chaos;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.util.stream.Collectors.toMap;

import io.rowsync.bench.chaos.Fault.Kind;
import io.rowsync.bench.chaos.Fault.Target;
import io.rowsync.connect.ConnectClient;
import io.rowsync.connect.ServerException;
import io.rowsync.stack.Broker;
import io.rowsync.stack.Database;
import io.rowsync.stack.Elasticsearch;
import io.rowsync.stack.Engine;
import io.rowsync.stack.Server;
import io.rowsync.stack.Stack;
import io.rowsync.stack.Tuning;
import io.rowsync.stack.Worker;
import io.rowsync.stack.WorkerSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/** A database, a broker, two workers and Elasticsearch, and the means to hurt them. */
final class Cluster implements AutoCloseable {
  static final String STATUS_TOPIC = "_chaos-status";

  private record Freeze(Server server, Instant from, Instant until) {}

  private final Stack stack = Stack.create(Tuning.FRUGAL);
  private final ExecutorService healers = Executors.newCachedThreadPool();
  private final Queue<Freeze> freezes = new ConcurrentLinkedQueue<>();
  private final List<Worker> workers;
  final Broker broker = stack.broker();
  // The only version of the stack that has join fields.
  final Elasticsearch elasticsearch = stack.elasticsearch(Elasticsearch.V7);
  final Database database;

  /** Nothing runs until {@link #start}. */
  Cluster(Engine engine, Path plugin, Map<String, String> workerSettings) {
    database = stack.database(engine);
    WorkerSpec spec =
        WorkerSpec.of(plugin)
            .withProperty("status.storage.topic", STATUS_TOPIC)
            .withProperty("plugin.discovery", "service_load")
            // With the usual minute, most tasks would die before they had stored a position.
            .withProperty("offset.flush.interval.ms", "5000");
    for (var setting : workerSettings.entrySet()) {
      spec = spec.withProperty(setting.getKey(), setting.getValue());
    }
    workers = List.of(stack.worker(broker, spec), stack.worker(broker, spec));
  }

  void start() {
    Server.startAll(stack.servers().toArray(Server[]::new));
  }

  ConnectClient connect() {
    return workers.get(0).client();
  }

  /** Deals the faults. Gives, for each server that was hit, what ends when it is back. */
  Map<Target, CompletableFuture<Void>> suffer(List<Fault> round) throws InterruptedException {
    for (Fault fault : round) {
      Thread.sleep(fault.delay().toMillis());
      requireRunning(fault.target());
      if (fault.kind() == Kind.KILL) {
        server(fault.target()).kill();
      } else {
        server(fault.target()).freeze();
      }
    }
    Instant allDown = Instant.now();
    return round.stream()
        .collect(toMap(Fault::target, fault -> healLater(fault, allDown, downtime(fault, round))));
  }

  /** Whether the worker with this id in Connect's statuses was frozen at that time. */
  boolean wasFrozen(String workerId, Instant at) {
    return freezes.stream()
        .anyMatch(
            freeze ->
                freeze.server() instanceof Worker worker
                    && worker.url().endsWith("/" + workerId)
                    && at.isAfter(freeze.from())
                    && at.isBefore(freeze.until()));
  }

  void requireRunning(Target... targets) {
    for (Target target : targets) {
      if (!server(target).isRunning()) {
        throw new ServerException("The process of " + target + " ended by itself.");
      }
    }
  }

  void saveLogs(Path folder) throws IOException {
    Files.createDirectories(folder);
    for (Target target : Target.values()) {
      Path log = server(target).logFile();
      if (Files.exists(log)) {
        Files.copy(log, folder.resolve(target.name() + ".log"), REPLACE_EXISTING);
      }
    }
  }

  /** A killed worker stays down as long as the broker: it would exit if Kafka did not answer. */
  private Duration downtime(Fault fault, List<Fault> round) {
    boolean needsBroker = fault.kind() == Kind.KILL && server(fault.target()) instanceof Worker;
    return round.stream()
        .filter(other -> other.equals(fault) || (needsBroker && other.target() == Target.BROKER))
        .map(Fault::length)
        .max(Comparator.naturalOrder())
        .orElseThrow();
  }

  private CompletableFuture<Void> healLater(Fault fault, Instant since, Duration downtime) {
    Server server = server(fault.target());
    return CompletableFuture.runAsync(
        () -> {
          if (fault.kind() == Kind.KILL) {
            server.start();
          } else {
            freezes.add(new Freeze(server, since, Instant.now()));
            server.thaw();
          }
        },
        CompletableFuture.delayedExecutor(downtime.toMillis(), TimeUnit.MILLISECONDS, healers));
  }

  private Server server(Target target) {
    return switch (target) {
      case WORKER_1 -> workers.get(0);
      case WORKER_2 -> workers.get(1);
      case BROKER -> broker;
      case DATABASE -> database;
      case ELASTICSEARCH -> elasticsearch;
    };
  }

  @Override
  public void close() {
    healers.shutdownNow();
    stack.close();
  }
}
