package io.rowsync.bench.scenario;

import io.rowsync.bench.data.Dataset;
import io.rowsync.bench.data.ExpectedDocuments;
import io.rowsync.bench.data.Tables;
import io.rowsync.bench.rig.CommandLine;
import io.rowsync.bench.rig.Load;
import io.rowsync.bench.rig.Rig;
import io.rowsync.bench.rig.Sync;
import io.rowsync.connect.Json;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** {@code rowsync reindex} beside Elasticsearch's ceiling. */
final class Reindex {
  private final Rig rig;
  private final Plan plan;

  Reindex(Rig rig, Plan plan) {
    this.rig = rig;
    this.plan = plan;
  }

  Table run() {
    long rows = plan.rows(Scenario.WIDE_ROWS);
    Dataset dataset = Tables.wide(rows);
    Dataset warmUp = Tables.wide(rows / FirstLoad.WARM_UP_PART);
    rig.servers().sql(dataset);
    rig.warmUp(rig.rowsync(), warmUp);
    rig.ceiling(warmUp);
    var ceiling = new Runs();
    for (int run = 0; run < plan.runs(); run++) {
      ceiling.add(rig.ceiling(dataset));
    }
    // The ceiling's mapping, so that Elasticsearch does the same work.
    String mapping =
        Json.write(new ExpectedDocuments(rig.servers().sql(dataset), dataset.document()).mapping());
    Sync sync = rig.settled(rig.rowsync().with(List.of("sink.index.mappings=" + mapping)), dataset);
    var commands = new CommandLine(rig.servers(), "");
    String sink = commands.save("sink");
    var replays = new Runs();
    var runs = new Runs();
    for (int run = 0; run < plan.runs(); run++) {
      var whole = new CompletableFuture<Load>();
      Runnable start =
          () ->
              whole.completeAsync(
                  () -> commands.time(rows, "is now an alias", "reindex", sink, "--delete-old"),
                  task -> new Thread(task).start());
      replays.add(rig.profiled("reindex", () -> sync.timeRefill(start, whole::isDone)));
      runs.add(whole.join());
      sync.indices().checkSample();
    }
    var table =
        new Table(
            "Reindex: wide, " + Table.whole(rows) + " documents",
            "Work",
            "Documents/s",
            "Of the ceiling",
            "Pipeline CPU",
            "Elasticsearch CPU");
    table.row(
        "Ceiling", ceiling.rates(), "", "", Table.seconds(ceiling.median().cpu().elasticsearch()));
    addRow(table, "Reindex, from its start to the last write", replays, ceiling);
    addRow(table, "Reindex, from its start to its exit", runs, ceiling);
    return table;
  }

  private static void addRow(Table table, String work, Runs runs, Runs ceiling) {
    table.row(
        work,
        runs.rates(),
        Table.percent(runs.median().rate() / ceiling.median().rate()),
        Table.seconds(runs.median().cpu().pipeline()),
        Table.seconds(runs.median().cpu().elasticsearch()));
  }
}
