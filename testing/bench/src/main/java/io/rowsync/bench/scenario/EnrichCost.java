package io.rowsync.bench.scenario;

import io.rowsync.bench.data.Users;
import io.rowsync.bench.rig.Load;
import io.rowsync.bench.rig.Rig;

/** What the Enrich transform adds to each record of a first load. */
final class EnrichCost {
  private static final long USERS = 60_000;

  private final Rig rig;
  private final Plan plan;

  EnrichCost(Rig rig, Plan plan) {
    this.rig = rig;
    this.plan = plan;
  }

  Table run() {
    long rows = plan.rows(USERS);
    var users = new Users(rows);
    rig.load(rig.rowsync(), users.enrichedWithRole());
    rig.load(rig.rowsync(), new Users(rows / FirstLoad.WARM_UP_PART).enrichedWithLabels());
    rig.load(rig.rowsync(), users.plain());
    var plain = new Runs();
    var cached = new Runs();
    var queried = new Runs();
    for (int run = 0; run < plan.runs(); run++) {
      plain.add(rig.load(rig.rowsync(), users.plain()));
      cached.add(rig.load(rig.rowsync(), users.enrichedWithRole()));
      queried.add(rig.load(rig.rowsync(), users.enrichedWithLabels()));
    }
    var table =
        new Table(
            "Enrich: " + Table.whole(rows) + " records",
            "Lookup",
            "Records/s",
            "Added time per record",
            "Added pipeline CPU per record");
    table.row("None", plain.rates(), "", "");
    addRow(table, Users.ROLES + " keys, from the cache", cached, plain.median());
    addRow(table, "A new key and 5 rows each time", queried, plain.median());
    return table;
  }

  private static void addRow(Table table, String lookup, Runs runs, Load plain) {
    Load load = runs.median();
    table.row(
        lookup,
        runs.rates(),
        micros((load.seconds() - plain.seconds()) / load.documents()),
        micros(load.cpu().since(plain.cpu()).pipeline() / load.documents()));
  }

  private static String micros(double seconds) {
    return Table.decimal(seconds * 1e6, 1) + " us";
  }
}
