package io.rowsync.bench.scenario;

import io.rowsync.bench.data.Dataset;
import io.rowsync.bench.data.Shapes;
import io.rowsync.bench.data.Tables;
import io.rowsync.bench.rig.Pipeline;
import io.rowsync.bench.rig.Relayed;
import io.rowsync.bench.rig.Rig;
import java.util.function.LongFunction;

/** First loads from and to distant servers, beside the same loads on loopback. */
final class Network {
  private static final int DATABASE_MILLIS = 5;
  private static final int ELASTICSEARCH_MILLIS = 30;
  private static final long NESTED_DOCUMENTS = 100_000;

  private final Rig rig;
  private final Plan plan;
  private final Table table =
      new Table(
          "Round trips of %d ms to the database and %d ms to Elasticsearch"
              .formatted(DATABASE_MILLIS, ELASTICSEARCH_MILLIS),
          "First load",
          "Documents",
          "Loopback, documents/s",
          "Distant, documents/s",
          "Kept");

  Network(Rig rig, Plan plan) {
    this.rig = rig;
    this.plan = plan;
  }

  Table run() {
    compare("narrow", rig.rowsync(), Tables::narrow, plan.narrowRows());
    compare(
        "Three nested levels",
        rig.rowsync().withOwnMapping(),
        Shapes::nested,
        plan.rows(NESTED_DOCUMENTS));
    return table;
  }

  private void compare(String name, Pipeline pipeline, LongFunction<Dataset> ofSize, long size) {
    Dataset dataset = ofSize.apply(size);
    rig.servers().sql(dataset);
    var nearRuns = new Runs();
    var farRuns = new Runs();
    // Both go through relays, so that the relays' CPU time cancels out.
    try (var near = new Relayed(pipeline.titled("Loopback"), rig.servers(), 0, 0);
        var far =
            new Relayed(
                pipeline.titled("Distant"), rig.servers(), DATABASE_MILLIS, ELASTICSEARCH_MILLIS)) {
      rig.warmUp(near, ofSize.apply(size / FirstLoad.WARM_UP_PART));
      for (int run = 0; run < plan.runs(); run++) {
        // What is still to be compiled then counts against the ratio, never for it.
        farRuns.add(rig.load(far, dataset));
        nearRuns.add(rig.load(near, dataset));
      }
      rig.clear();
    }
    table.row(
        name,
        Table.whole(size),
        nearRuns.rates(),
        farRuns.rates(),
        Table.percent(farRuns.median().rate() / nearRuns.median().rate()));
  }
}
