package io.rowsync.cli.deploy;

import io.rowsync.cli.collision.DeployCheck;
import io.rowsync.cli.connect.ConnectOptions;
import io.rowsync.cli.files.ConnectorFile;
import io.rowsync.cli.files.ConnectorFiles;
import io.rowsync.cli.files.FileArguments;
import io.rowsync.cli.files.Kind;
import io.rowsync.cli.reindex.Retyping;
import io.rowsync.cli.terminal.ExitCodes;
import io.rowsync.connect.ConnectClient;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code rowsync deploy}. */
@Command(
    name = "deploy",
    description = {
      "Creates or updates connectors on a Connect cluster.",
      "Changes nothing unless the cluster finds every file valid, and waits until the connectors run. Placeholders are sent as they are, for the workers to resolve."
    },
    footer = "%nExample: rowsync deploy source.json sink.json --connect http://connect:8083")
public final class DeployCommand implements Callable<Integer> {
  @Mixin FileArguments files = new FileArguments();

  @Option(names = "--dry-run", description = "Validate, and say what would change.")
  boolean dryRun;

  @Mixin ConnectOptions connect = new ConnectOptions();

  @Override
  public Integer call() throws InterruptedException {
    List<ConnectorFile> given = files.read().all();
    ConnectClient client = connect.client();
    List<ConnectorFile> connectors =
        connect.localRun().map(run -> given.stream().map(run::adapt).toList()).orElse(given);
    Validator.forCluster(client).requireValid(connectors);
    DeployCheck.refuseCollisions(given);
    List<Deployment> deployments =
        connectors.stream().map(file -> new Deployment(client, file.raw())).toList();
    var changed = new ChangedQueries(client, new ConnectorFiles(connectors));
    for (Deployment deployment : deployments) {
      if (!dryRun) {
        deployment.apply();
      }
      System.out.println(deployment.name() + ": " + deployment.describe(dryRun));
    }
    if (!dryRun) {
      for (Deployment deployment : deployments) {
        System.out.println(deployment.name() + ": " + deployment.awaitOutcome());
      }
      changed.awaitFirstRecords();
    }
    // A sink that somebody has stopped stays so, which a reindex would not leave it.
    List<ConnectorFile> sinks =
        IntStream.range(0, connectors.size())
            .filter(i -> connectors.get(i).kind() == Kind.SINK && !deployments.get(i).isHeld())
            .mapToObj(connectors::get)
            .toList();
    var retyping = new Retyping(client, sinks);
    if (dryRun) {
      retyping
          .due()
          .forEach(
              index -> System.out.println(Retyping.describe(index) + " It would be reindexed."));
    } else {
      retyping.reindexWhatIsDue();
    }
    return ExitCodes.OK;
  }
}
