package io.rowsync.cli.reindex;

import io.rowsync.cli.connect.ConnectOptions;
import io.rowsync.cli.files.ConnectorFile;
import io.rowsync.cli.files.FileArguments;
import io.rowsync.cli.files.Kind;
import io.rowsync.cli.terminal.Failure;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of {@code rowsync reindex}. */
@Command(
    name = "reindex",
    description = {
      "Rebuilds a sink's indices from its topics, and moves their names over in one step.",
      "Run it again to go on after an interruption."
    },
    sortOptions = false,
    footer = {
      "",
      "Example, after changing a mapping in shop.yaml:",
      "  rowsync reindex shop.yaml --connect http://localhost:8083"
    })
public final class ReindexCommand implements Runnable {
  @Mixin FileArguments files = new FileArguments();

  @Option(
      names = "--topic",
      paramLabel = "NAME",
      split = ",",
      description = "Rebuild only the indices of these topics.")
  List<String> topics = List.of();

  @Option(
      names = "--no-switch",
      description = "Build the new indices and keep them current, so that you can try them.")
  boolean noSwitch;

  @Option(names = "--delete-old", description = "Delete the old indices after the switch.")
  boolean deleteOld;

  @Option(
      names = "--force",
      description =
          "Switch although documents are missing, a template no longer applies, or a sink elsewhere fills the index.")
  boolean force;

  @Option(
      names = "--emptied",
      paramLabel = "TOPIC-N",
      split = ",",
      description = "Do not wait for these partitions, whose last records Kafka has deleted.")
  List<String> emptied = List.of();

  @Option(
      names = "--abort",
      description = "Give up a reindex that has not switched, and delete what it has built.")
  boolean abort;

  @Mixin ConnectOptions connect = new ConnectOptions();

  @Override
  public void run() {
    if (deleteOld && (abort || noSwitch)) {
      throw Failure.badInput("--delete-old goes with neither --abort nor --no-switch.");
    }
    List<ConnectorFile> sinks =
        files.read().require(Kind.SINK).stream()
            .map(file -> connect.localRun().map(run -> run.adapt(file)).orElse(file))
            .toList();
    try (Reindex reindex =
        new Reindex(new Scope(sinks, topics, emptied, Map.of()), connect.client())) {
      if (abort) {
        reindex.abort();
      } else if (noSwitch) {
        reindex.prepare(force);
      } else {
        reindex.complete(force, deleteOld);
      }
    }
  }
}
