package io.rowsync.bench.scenario;

import io.rowsync.bench.data.Dataset;
import io.rowsync.bench.data.Tables;
import io.rowsync.bench.rig.Load;
import io.rowsync.bench.rig.Rig;
import io.rowsync.bench.rig.Stopwatch;
import io.rowsync.bench.rig.Sync;
import io.rowsync.stack.Worker;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/** Loads a table and one ten times its size on a small heap, and restarts the worker after each. */
final class Memory {
  static final int HEAP_MB = 512;

  private static final int GROWTH = 10;

  private final Rig rig;
  private final Plan plan;

  /** Seconds from the launch of the worker's process, and the records that it sent again. */
  private record Restart(double workerUp, double firstChange, double ledgerLoaded, long resent) {}

  Memory(Rig rig, Plan plan) {
    this.rig = rig;
    this.plan = plan;
  }

  Table run() {
    var table =
        new Table(
            "Memory and restart: narrow on a " + HEAP_MB + " MB heap",
            "Rows",
            "Rows/s",
            "Of the small run",
            "Pipeline CPU",
            "Restart: worker up",
            "Change made meanwhile",
            "Ledger read back",
            "Records sent again");
    long rows = plan.narrowRows();
    Dataset warmUp = Tables.narrow(rows / FirstLoad.WARM_UP_PART);
    double smallRate = 0;
    for (Dataset dataset : List.of(Tables.narrow(rows), Tables.narrow(rows * GROWTH))) {
      rig.servers().sql(dataset);
      // The worker is a new process both times.
      rig.warmUp(rig.rowsync(), warmUp);
      Load load = rig.load(rig.rowsync(), dataset);
      smallRate = smallRate == 0 ? load.rate() : smallRate;
      Restart restart = restart(rig.settled(dataset));
      table.row(
          Table.whole(load.documents()),
          Table.whole(load.rate()),
          Table.percent(load.rate() / smallRate),
          Table.seconds(load.cpu().pipeline()),
          Table.seconds(restart.workerUp()),
          Table.seconds(restart.firstChange()),
          Table.seconds(restart.ledgerLoaded()),
          Table.whole(restart.resent()));
    }
    return table;
  }

  private Restart restart(Sync sync) {
    Worker worker = rig.servers().worker();
    worker.stop();
    long records = sync.records();
    String name = UUID.randomUUID().toString();
    sync.sql().update("UPDATE narrow SET name = ? ORDER BY id LIMIT 1", name);
    String id = Long.toString(sync.sql().number("SELECT MIN(id) FROM narrow"));
    String index = sync.indices().name(sync.dataset().document());

    var watch = new Stopwatch();
    worker.start();
    double workerUp = watch.seconds();
    CompletableFuture<Double> ledgerLoaded =
        CompletableFuture.supplyAsync(
            () -> {
              sync.awaitSettled();
              return watch.seconds();
            });
    sync.await(
        "the change made while the worker was down",
        () ->
            rig.servers()
                .search()
                .document(index, id)
                .filter(found -> found.path("name").asText().equals(name))
                .isPresent());
    var restart =
        new Restart(workerUp, watch.seconds(), ledgerLoaded.join(), sync.records() - records - 1);
    sync.indices().checkSample();
    return restart;
  }
}
