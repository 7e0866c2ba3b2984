package io.rowsync.cli.status;

import io.rowsync.cli.connect.ConnectOptions;
import io.rowsync.cli.terminal.ExitCodes;
import io.rowsync.cli.terminal.Failure;
import io.rowsync.connect.Json;
import io.rowsync.connect.ServerException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code rowsync status}. */
@Command(
    name = "status",
    description = {
      "Shows each document's state, progress and lag.",
      "Exits with 1 if anything has failed or is being retried, or an index is incomplete."
    },
    footer = "%nExample: rowsync status --connect http://connect:8083 --watch")
public final class StatusCommand implements Callable<Integer> {
  private static final long REFRESH_MILLIS = 2000;
  private static final String CLEAR_SCREEN = "\033[H\033[J";

  @Option(names = "--watch", description = "Show it again every two seconds, until Ctrl-C.")
  boolean watch;

  @Option(names = "--json", description = "Print the rows as a JSON array on one line.")
  boolean json;

  @Mixin ConnectOptions connect = new ConnectOptions();

  @Override
  public Integer call() throws InterruptedException {
    var reader = new StatusReader(connect.client(), name -> true);
    List<Row> rows = reader.readWithIndices();
    show(rows);
    while (watch && !System.out.checkError()) {
      Thread.sleep(REFRESH_MILLIS);
      try {
        show(reader.readWithIndices());
      } catch (ServerException e) {
        // A worker that restarts is worth watching, but a run comes back at another address.
        if (connect.namesNoCluster() && connect.localRun().isEmpty()) {
          throw Failure.of("The run has ended.");
        }
        System.err.println("warning: " + Failure.describe(e));
      }
    }
    return rows.stream().anyMatch(Row::hasProblem) ? ExitCodes.FOUND_PROBLEMS : ExitCodes.OK;
  }

  private void show(List<Row> rows) {
    if (json) {
      System.out.println(Json.write(rows));
    } else if (!watch) {
      System.out.print(StatusTable.format(rows));
    } else {
      System.out.print((Ansi.AUTO.enabled() ? CLEAR_SCREEN : "") + StatusTable.format(rows) + "\n");
    }
  }
}
