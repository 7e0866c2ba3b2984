package io.rowsync.bench.scenario;

import io.rowsync.bench.data.Dataset;
import io.rowsync.bench.rig.Cpu;
import io.rowsync.bench.rig.Pipeline;
import io.rowsync.bench.rig.Rig;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;

/** Fills an empty index from one table with each pipeline, beside Elasticsearch's ceiling. */
final class FirstLoad {
  /** The warm-up loads this part of the rows. */
  static final int WARM_UP_PART = 8;

  private final Rig rig;
  private final Plan plan;
  private final List<Pipeline> pipelines;

  FirstLoad(Rig rig, Plan plan, List<Pipeline> pipelines) {
    this.pipelines = pipelines;
    this.rig = rig;
    this.plan = plan;
  }

  Table run(String name, LongFunction<Dataset> ofRows, long rows) {
    Dataset warmUp = ofRows.apply(rows / WARM_UP_PART);
    Dataset dataset = ofRows.apply(rows);
    // Generated first, so that the database has flushed its pages by the time it is measured.
    rig.servers().sql(dataset);
    rig.ceiling(warmUp);
    pipelines.forEach(pipeline -> rig.warmUp(pipeline, warmUp));

    var ceiling = new Runs();
    var results = new LinkedHashMap<Pipeline, Runs>();
    // Taking turns spreads a drift in the machine's speed over all of them.
    for (int run = 0; run < plan.runs(); run++) {
      ceiling.add(rig.ceiling(dataset));
      for (Pipeline pipeline : pipelines) {
        results.computeIfAbsent(pipeline, unused -> new Runs()).add(rig.load(pipeline, dataset));
      }
    }
    return table("First load: " + name + ", " + Table.whole(rows) + " rows", ceiling, results);
  }

  private static Table table(String title, Runs ceiling, Map<Pipeline, Runs> results) {
    var table =
        new Table(
            title,
            "Pipeline",
            "Rows/s",
            "Of the ceiling",
            "Database CPU",
            "Broker CPU",
            "Worker CPU",
            "Pipeline CPU",
            "Elasticsearch CPU",
            "Pipeline / Elasticsearch");
    String ceilingCpu = Table.seconds(ceiling.median().cpu().elasticsearch());
    table.row("Ceiling", ceiling.rates(), "", "", "", "", "", ceilingCpu, "");
    table.bar("Ceiling", ceiling.median().rate(), "rows/s");
    results.forEach(
        (pipeline, runs) -> {
          Cpu cpu = runs.median().cpu();
          table.bar(pipeline.title(), runs.median().rate(), "rows/s");
          table.row(
              pipeline.title(),
              runs.rates(),
              Table.percent(runs.median().rate() / ceiling.median().rate()),
              Table.seconds(cpu.database()),
              Table.seconds(cpu.broker()),
              Table.seconds(cpu.worker()),
              Table.seconds(cpu.pipeline()),
              Table.seconds(cpu.elasticsearch()),
              Table.decimal(cpu.pipeline() / cpu.elasticsearch(), 2));
        });
    return table;
  }
}
