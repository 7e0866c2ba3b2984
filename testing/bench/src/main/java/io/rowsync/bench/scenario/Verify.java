package io.rowsync.bench.scenario;

import io.rowsync.bench.data.Dataset;
import io.rowsync.bench.data.Tables;
import io.rowsync.bench.rig.CommandLine;
import io.rowsync.bench.rig.Load;
import io.rowsync.bench.rig.Rig;

/** {@code rowsync verify}, from its start to its exit, beside the first load of the same rows. */
final class Verify {
  private static final String HEAP = "128m";

  private final Rig rig;
  private final Plan plan;

  Verify(Rig rig, Plan plan) {
    this.rig = rig;
    this.plan = plan;
  }

  Table run() {
    Dataset dataset = Tables.narrow(plan.narrowRows());
    // An earlier scenario may have deleted some.
    long rows = dataset.document().count(rig.servers().sql(dataset));
    rig.warmUp(rig.rowsync(), Tables.narrow(plan.narrowRows() / FirstLoad.WARM_UP_PART));
    Load first = rig.load(rig.rowsync(), dataset);
    rig.settled(dataset);
    var table =
        new Table(
            "Verify: narrow, " + Table.whole(rows) + " rows, a heap of " + HEAP,
            "Work",
            "Rows/s",
            "Of the first load",
            "Database CPU",
            "Elasticsearch CPU");
    addRow(table, "First load", Table.rate(first.rate()), first, first);
    var runs = new Runs();
    var commands = new CommandLine(rig.servers(), "-Xmx" + HEAP);
    String[] verify = {"verify", commands.save("source"), commands.save("sink")};
    String expected = ": " + Table.whole(rows) + " compared, no drift.";
    // Elasticsearch has not compiled its searches yet.
    commands.time(rows, expected, verify);
    for (int run = 0; run < plan.runs(); run++) {
      runs.add(commands.time(rows, expected, verify));
    }
    addRow(table, "Verify", runs.rates(), runs.median(), first);
    return table;
  }

  private static void addRow(Table table, String work, String rates, Load load, Load first) {
    table.row(
        work,
        rates,
        Table.percent(load.rate() / first.rate()),
        Table.seconds(load.cpu().database()),
        Table.seconds(load.cpu().elasticsearch()));
  }
}
