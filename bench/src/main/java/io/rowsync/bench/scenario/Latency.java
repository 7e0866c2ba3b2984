package io.rowsync.bench.scenario;

import com.fasterxml.jackson.databind.JsonNode;
import io.rowsync.bench.data.Tables;
import io.rowsync.bench.rig.Rig;
import io.rowsync.bench.rig.Stopwatch;
import io.rowsync.bench.rig.Sync;
import io.rowsync.stack.Sql;
import io.rowsync.stack.StackException;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Updates rows at a steady rate, and times each from its commit until a realtime GET shows it. */
final class Latency {
  private static final int CHANGES_PER_SECOND = 100;
  private static final int WARM_UP_SECONDS = 5;
  private static final double LOOK_EVERY_SECONDS = 0.005;
  private static final double LIMIT_SECONDS = 300;

  /** A prime step visits every row before it comes back to one. */
  private static final int ROW_STEP = 7_919;

  private final Rig rig;
  private final Plan plan;
  private final Stopwatch watch = new Stopwatch();
  private final Queue<Change> pending = new ConcurrentLinkedQueue<>();

  private record Change(long id, int quantity, double committedAt, boolean measured) {}

  Latency(Rig rig, Plan plan) {
    this.rig = rig;
    this.plan = plan;
  }

  Table run() {
    Sync sync = rig.settled(Tables.narrow(plan.narrowRows()));
    double[] millis = rig.profiled("latency", () -> measure(sync));
    sync.indices().checkSample();
    var table =
        new Table(
            "Commit to visible: narrow, " + CHANGES_PER_SECOND + " changes/s",
            "Changes",
            "p50",
            "p99",
            "Slowest");
    table.row(
        Table.whole(millis.length),
        percentile(millis, 50),
        percentile(millis, 99),
        percentile(millis, 100));
    return table;
  }

  static String percentile(double[] sortedMillis, int percent) {
    return Table.whole(sortedMillis[(sortedMillis.length * percent + 99) / 100 - 1]) + " ms";
  }

  private double[] measure(Sync sync) {
    String index = sync.indices().name(sync.dataset().document());
    CompletableFuture<Void> writer = CompletableFuture.runAsync(() -> write(sync.sql()));
    var millis = DoubleStream.builder();
    while (!writer.isDone() || !pending.isEmpty()) {
      for (Change change : takeVisible(index)) {
        if (change.measured()) {
          millis.add(1e3 * (watch.seconds() - change.committedAt()));
        }
      }
      Change oldest = pending.peek();
      if (oldest != null && watch.seconds() - oldest.committedAt() > LIMIT_SECONDS) {
        sync.throwIfFailed();
        throw new StackException("The update of row " + oldest.id() + " never reached the index.");
      }
      Stopwatch.sleep(LOOK_EVERY_SECONDS);
    }
    writer.join();
    return millis.build().sorted().toArray();
  }

  private void write(Sql sql) {
    var pace = new Stopwatch();
    int changes = (WARM_UP_SECONDS + plan.seconds()) * CHANGES_PER_SECOND;
    for (int i = 0; i < changes; i++) {
      pace.sleepUntil((double) i / CHANGES_PER_SECOND);
      long id = 1 + (long) i * ROW_STEP % plan.narrowRows();
      // Negative, and so below every generated or earlier value.
      int quantity = -1 - i;
      sql.update("UPDATE narrow SET quantity = ? WHERE id = ?", quantity, id);
      pending.add(
          new Change(id, quantity, watch.seconds(), i >= WARM_UP_SECONDS * CHANGES_PER_SECOND));
    }
  }

  private List<Change> takeVisible(String index) {
    List<Change> asked = List.copyOf(pending);
    if (asked.isEmpty()) {
      return asked;
    }
    JsonNode found =
        rig.servers()
            .search()
            .http()
            .post(
                "/" + index + "/_mget?filter_path=docs._id,docs._source.quantity",
                Map.of("ids", asked.stream().map(Change::id).toList()))
            .path("docs");
    List<Change> visible =
        IntStream.range(0, asked.size())
            .filter(i -> found.path(i).at("/_source/quantity").asInt() <= asked.get(i).quantity())
            .mapToObj(asked::get)
            .toList();
    pending.removeAll(visible);
    return visible;
  }
}
