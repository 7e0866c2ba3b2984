package io.rowsync.bench.rig;

import static java.util.Objects.requireNonNull;

import io.rowsync.bench.data.Dataset;
import io.rowsync.connect.ServerException;
import io.rowsync.stack.Sql;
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
  private final Flow flow;

  Sync(Servers servers, Dataset dataset, Indices indices, Flow flow) {
    this.servers = servers;
    this.dataset = dataset;
    this.indices = indices;
    this.flow = flow;
  }

  /** Starts the flow, and times it until the last document's write. */
  Load load() {
    long documents = indices.expectedCount();
    Cpu before = servers.cpu();
    var watch = new Stopwatch();
    flow.start();
    return awaitWrites(documents, documents, Map.of("match_all", Map.of()), watch, before);
  }

  /** Runs a statement, and times from its commit until so many documents match the query. */
  public Load change(String statement, long documents, Map<String, ?> query) {
    long writes = indices.writes() + documents;
    sql().execute(statement);
    return awaitWrites(writes, documents, query, new Stopwatch(), servers.cpu());
  }

  /** Times other work until it has written every document once more, or has ended. */
  public Load timeRefill(Runnable start, BooleanSupplier hasEnded) {
    long documents = indices.expectedCount();
    long writes = indices.writes() + documents;
    Cpu before = servers.cpu();
    var watch = new Stopwatch();
    start.run();
    await(documents + " documents", () -> hasEnded.getAsBoolean() || indices.writes() >= writes);
    return new Load(documents, watch.seconds(), servers.cpu().since(before));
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
    await(what, LOOK_EVERY_SECONDS, condition);
  }

  /** The same for a shorter wait, which must be timed more closely. */
  public void await(String what, double lookEverySeconds, BooleanSupplier condition) {
    var watch = new Stopwatch();
    double nextStatus = STATUS_EVERY_SECONDS;
    while (!condition.getAsBoolean()) {
      if (watch.seconds() > LIMIT_SECONDS) {
        throw new ServerException("Waited in vain for " + what + ".");
      }
      if (watch.seconds() > nextStatus) {
        nextStatus = watch.seconds() + STATUS_EVERY_SECONDS;
        throwIfFailed();
      }
      Stopwatch.sleep(lookEverySeconds);
    }
  }

  public void throwIfFailed() {
    flow.throwIfFailed();
  }

  /** Returns once nothing is left of the work that a start brings. */
  public void awaitSettled() {
    await("the start to end", flow::isSettled);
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
    flow.remove();
    indices.delete();
  }
}
