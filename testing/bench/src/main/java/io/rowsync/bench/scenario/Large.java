package io.rowsync.bench.scenario;

import io.rowsync.bench.data.Dataset;
import io.rowsync.bench.data.Tables;
import io.rowsync.bench.rig.Arrivals;
import io.rowsync.bench.rig.Cpu;
import io.rowsync.bench.rig.Load;
import io.rowsync.bench.rig.LoneSource;
import io.rowsync.bench.rig.Rig;
import io.rowsync.bench.rig.Stopwatch;
import io.rowsync.stack.Sql;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;

/** What grows with a table: its load, its comparison, its sweep and a restart. It has no sink. */
public final class Large {
  static final long ROWS = 10_000_000;

  /** What can be measured beside the first load, in the order that it is. */
  public enum Part {
    BASELINE,
    COMPARISON,
    QUIET,
    BUSY,
    RESTART,
    EMPTY_DISK;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }

  private static final long BASELINE_ROWS = 1_000_000;
  private static final int PLACES = 20;
  private static final double SETTLE_SECONDS = 3;

  /** In which a busy table's sweeps spend what they have saved up, and a quiet one's save up. */
  private static final double SWEEP_SETTLE_SECONDS = 120;

  private final Rig rig;
  private final Plan plan;
  private final long rows;
  private final Dataset dataset;
  private final Sql sql;
  private final Table table;

  /** Each sampled row lies this far into its twentieth of the table. Such ids are even. */
  private long sampleOffset;

  Large(Rig rig, Plan plan) {
    this.rig = rig;
    this.plan = plan;
    this.rows = plan.largeRows();
    this.dataset = Tables.large(rows);
    this.sql = rig.servers().sql(dataset);
    this.table =
        new Table(
            "Large: %s rows of narrow on a %d MB heap, with no sink"
                .formatted(Table.whole(rows), Memory.HEAP_MB),
            "Measure",
            "Result");
    rig.log("Filled the table");
  }

  Table run() {
    rig.clear();
    double baseline = has(Part.BASELINE) ? baselineRate() : 0;
    LoneSource source = rig.loneSource(dataset);
    Load load = rig.profiled("large-load", () -> source.load(rows));
    note(
        "First load",
        "%s rows/s, %s of CPU",
        Table.whole(load.rate()),
        Table.seconds(load.cpu().pipeline()));
    if (has(Part.BASELINE)) {
      note("Its rate against the baseline's", "%s", Table.percent(load.rate() / baseline));
    }
    if (has(Part.COMPARISON)) {
      compare(source);
    }
    if (has(Part.QUIET) || has(Part.BUSY)) {
      sweep(source);
    }
    if (has(Part.RESTART)) {
      restart(source, "Restart with the disk kept", () -> {});
    }
    if (has(Part.EMPTY_DISK)) {
      restart(source, "Restart with the disk emptied", source::emptyDisk);
    }
    source.remove();
    return table;
  }

  /** The second of two loads, since the first warms the worker up. */
  private double baselineRate() {
    long few = Math.min(BASELINE_ROWS, rows / 2);
    Dataset small = Tables.large(few);
    rig.servers().sql(small);
    double rate = 0;
    for (int run = 0; run < 2; run++) {
      LoneSource source = rig.loneSource(small);
      rate = source.load(few).rate();
      source.remove();
    }
    note("Baseline: first load of " + Table.whole(few) + " rows", "%s rows/s", Table.whole(rate));
    return rate;
  }

  private void compare(LoneSource source) {
    source.stop();
    long records = source.records();
    source.requestComparison();
    source.resume();
    source.awaitMetric("ledger-loaded");
    long bytes = networkBytes();
    Cpu before = rig.servers().cpu();
    var watch = new Stopwatch();
    source.awaitMetric("first-load-done");
    Cpu used = rig.servers().cpu().since(before);
    note(
        "One full comparison",
        "%s; CPU %s s in the database and %s s in the worker; %s network bytes; %s records sent",
        Table.seconds(watch.seconds()),
        Table.decimal(used.database(), 2),
        Table.decimal(used.worker(), 2),
        Table.whole(networkBytes() - bytes),
        Table.whole(source.records() - records));
  }

  private long networkBytes() {
    return sql
        .query("SHOW GLOBAL STATUS WHERE Variable_name IN ('Bytes_sent', 'Bytes_received')")
        .stream()
        .mapToLong(row -> Long.parseLong(row.get("Value")))
        .sum();
  }

  /** Idle is the same source under the same writes, without its sweep. */
  private void sweep(LoneSource source) {
    Map<Part, Double> cores = new LinkedHashMap<>();
    for (Part part : new Part[] {Part.QUIET, Part.BUSY}) {
      if (has(part)) {
        cores.put(
            part,
            during(
                part,
                SWEEP_SETTLE_SECONDS * rows / ROWS,
                () -> coresDuring(() -> sampleUnseenChanges(source, part))));
      }
    }
    reconfigure(source, Map.of("sweep.time.percent", "0"));
    cores.forEach(
        (part, swept) -> {
          double idle =
              during(part, 0, () -> coresDuring(() -> Stopwatch.sleep(plan.seconds() / 2.0)));
          note(
              "Table " + part + ": CPU of database and worker",
              "%s of a core above the idle %s",
              Table.percent(swept - idle),
              Table.percent(idle));
        });
    reconfigure(source, Map.of());
  }

  @SuppressWarnings("try") // The writes only have to go on meanwhile.
  private double during(Part part, double seconds, Supplier<Double> measure) {
    try (SteadyWrites unused =
        part == Part.BUSY
            ? new SteadyWrites(rig.servers().database().connect(dataset.database()), rows)
            : null) {
      Stopwatch.sleep(SETTLE_SECONDS + seconds);
      return measure.get();
    }
  }

  private double coresDuring(Runnable work) {
    Cpu before = rig.servers().cpu();
    var watch = new Stopwatch();
    work.run();
    // A short span would show the sweep's burst, and not its share.
    watch.sleepUntil(plan.seconds() / 2.0);
    Cpu used = rig.servers().cpu().since(before);
    return (used.database() + used.worker()) / watch.seconds();
  }

  private void sampleUnseenChanges(LoneSource source, Part part) {
    Set<Long> deleted = nextSample();
    Set<Long> updated = nextSample();
    String mark = UUID.randomUUID().toString();
    try (Arrivals arrivals = source.arrivals()) {
      sql.execute("BEGIN");
      deleted.forEach(id -> sql.update("DELETE FROM narrow WHERE id = ?", id));
      updated.forEach(
          id ->
              sql.update(
                  "UPDATE narrow SET name = ?, updated_at = updated_at WHERE id = ?", mark, id));
      sql.execute("COMMIT");
      var watch = new Stopwatch();
      Map<String, Double> worst = new LinkedHashMap<>();
      source.await(
          "the sweep",
          () -> {
            arrivals
                .next()
                .forEach(
                    (id, document) -> {
                      if (document.isEmpty() && deleted.remove(id)) {
                        worst.put("a delete", watch.seconds());
                      } else if (document.contains(mark) && updated.remove(id)) {
                        worst.put("an unseen update", watch.seconds());
                      }
                    });
            return deleted.isEmpty() && updated.isEmpty();
          });
      worst.forEach(
          (kind, seconds) ->
              note(
                  "Table " + part + ": " + kind + ", worst of " + PLACES,
                  "%s",
                  Table.seconds(seconds)));
    }
  }

  /** Rows all over the table that nothing has changed yet. */
  private Set<Long> nextSample() {
    sampleOffset += 2;
    Set<Long> ids = new HashSet<>();
    for (int place = 0; place < PLACES; place++) {
      ids.add(place * (rows / PLACES / 2 * 2) + sampleOffset);
    }
    return ids;
  }

  private void restart(LoneSource source, String title, Runnable whileDown) {
    source.stop();
    whileDown.run();
    long id = nextSample().stream().max(Long::compare).orElseThrow();
    String mark = UUID.randomUUID().toString();
    sql.update("UPDATE narrow SET name = ? WHERE id = ?", mark, id);
    try (Arrivals arrivals = source.arrivals()) {
      var watch = new Stopwatch();
      source.resume();
      source.await("the change", () -> arrivals.next().getOrDefault(id, "").contains(mark));
      note(title + ": a change made meanwhile", "%s", Table.seconds(watch.seconds()));
      source.awaitMetric("ledger-loaded");
      note(
          title + ": records read back",
          "%s of %s, within %s",
          Table.whole(source.recordsReadBack()),
          Table.whole(source.records()),
          Table.seconds(watch.seconds()));
    }
  }

  private static void reconfigure(LoneSource source, Map<String, String> changes) {
    source.stop();
    source.configure(changes);
    source.resume();
    source.awaitMetric("ledger-loaded");
    source.awaitMetric("first-load-done");
  }

  private boolean has(Part part) {
    return plan.largeParts().contains(part);
  }

  /** Also logged, so that a long run can be cut short. */
  @SuppressWarnings("AnnotateFormatMethod") // The annotation's library is not a dependency.
  private void note(String measure, String format, Object... values) {
    table.row(measure, format.formatted(values));
    rig.log(measure + ": " + format.formatted(values));
  }
}
