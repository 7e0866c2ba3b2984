package io.rowsync.bench.scenario;

import io.rowsync.bench.data.Dataset;
import io.rowsync.bench.data.Tables;
import io.rowsync.bench.rig.Cpu;
import io.rowsync.bench.rig.Load;
import io.rowsync.bench.rig.Rig;
import io.rowsync.bench.rig.Stopwatch;
import io.rowsync.stack.ConnectClient;
import io.rowsync.stack.Json;
import io.rowsync.stack.StackException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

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
    long rows = plan.narrowRows();
    Dataset dataset = Tables.narrow(rows);
    rig.warmUp(rig.rowsync(), Tables.narrow(rows / FirstLoad.WARM_UP_PART));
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
    try {
      List<String> files = saveConnectors();
      // Elasticsearch has not compiled its searches yet.
      verify(files, rows);
      for (int run = 0; run < plan.runs(); run++) {
        runs.add(verify(files, rows));
      }
    } catch (IOException e) {
      throw new StackException("Could not run rowsync verify", e);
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

  /** The worker runs one pipeline at a time. */
  private List<String> saveConnectors() throws IOException {
    ConnectClient connect = rig.servers().worker().client();
    List<String> files = new ArrayList<>();
    for (var name : connect.request("GET", "/connectors", null)) {
      Path file = Files.createTempFile("rowsync-bench-", ".json");
      file.toFile().deleteOnExit();
      Files.writeString(file, Json.write(connect.config(name.asText()).orElseThrow()));
      files.add(file.toString());
    }
    return files;
  }

  private Load verify(List<String> files, long rows) throws IOException {
    Path launcher = Path.of(System.getProperty("rowsync.home", "."), "rowsync");
    var command = new ProcessBuilder(launcher.toString(), "verify").redirectErrorStream(true);
    command.command().addAll(files);
    command.environment().merge("JDK_JAVA_OPTIONS", "-Xmx" + HEAP, (own, heap) -> own + " " + heap);
    Cpu before = rig.servers().cpu();
    var watch = new Stopwatch();
    Process process = command.start();
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    int exitCode = process.onExit().join().exitValue();
    var load = new Load(rows, watch.seconds(), rig.servers().cpu().since(before));
    if (exitCode != 0 || !output.contains(": " + Table.whole(rows) + " compared, no drift.")) {
      throw new StackException("rowsync verify exited with " + exitCode + ": " + output);
    }
    rig.log("verify: " + Table.seconds(load.seconds()));
    return load;
  }
}
