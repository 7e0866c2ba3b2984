package io.rowsync.source.simulation;

import io.rowsync.database.Database;
import io.rowsync.engine.scheduler.QueryPool;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;

/** Runs each piece of work at one instant, and reports its end at a later one. */
final class FakePool implements QueryPool {
  private static final class Query<T> {
    final CompletableFuture<T> future = new CompletableFuture<>();
    Database.Work<T> work;
    Runnable end;
    long dueAt;

    void read() {
      try {
        T result = work.run();
        end = () -> future.complete(result);
      } catch (SQLException | RuntimeException e) {
        end = () -> future.completeExceptionally(e);
      }
    }
  }

  /** The time before a query takes its snapshot, and then until its result is back. */
  LongSupplier latency = () -> 0;

  private final FakeTime time;
  private final int size;
  private final List<Query<?>> running = new ArrayList<>();
  private Query<?> reading;

  FakePool(FakeTime time, int size) {
    this.time = time;
    this.size = size;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public <T> CompletableFuture<T> submit(Database.Work<T> work) {
    Query<T> query = new Query<>();
    query.work = work;
    query.dueAt = time.millis() + latency.getAsLong();
    running.add(query);
    return query.future;
  }

  /** Makes the query that is being read take longer. */
  void spend(long millis) {
    reading.dueAt += millis;
  }

  void advance() {
    for (Query<?> query : List.copyOf(running)) {
      if (query.end == null && query.dueAt <= time.millis()) {
        reading = query;
        query.dueAt = time.millis() + latency.getAsLong();
        query.read();
      }
      if (query.end != null && query.dueAt <= time.millis()) {
        running.remove(query);
        query.end.run();
      }
    }
  }

  long dueAt() {
    return running.stream().mapToLong(query -> query.dueAt).min().orElse(Long.MAX_VALUE);
  }

  void abort() {
    running.clear();
  }
}
