package io.rowsync.cli.deploy;

import io.rowsync.cli.collision.IdCollisions;
import io.rowsync.cli.connect.ConnectOptions;
import io.rowsync.cli.connect.DeployedConnector;
import io.rowsync.cli.files.ConnectorFile;
import io.rowsync.cli.files.ConnectorFiles;
import io.rowsync.cli.files.FileArguments;
import io.rowsync.cli.files.Kind;
import io.rowsync.cli.files.NestedPrefixes;
import io.rowsync.cli.flow.Flows;
import io.rowsync.cli.flow.LocalLook;
import io.rowsync.cli.plan.Plan;
import io.rowsync.cli.plan.Target;
import io.rowsync.cli.reindex.DueReindexes;
import io.rowsync.cli.terminal.ExitCodes;
import io.rowsync.cli.terminal.Failure;
import io.rowsync.connect.ConnectClient;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code rowsync deploy}. */
@Command(
    name = "deploy",
    description = {
      "Brings a Connect cluster and the indices to the state that the files describe.",
      "Says first what that takes, and changes nothing unless every file is valid. Reindexes where a mapping has changed. Placeholders are sent as they are, for the workers to resolve."
    },
    footer = "%nExample: rowsync deploy shop.yaml --connect http://connect:8083")
public final class DeployCommand implements Callable<Integer> {
  @Mixin FileArguments files = new FileArguments();

  @Option(
      names = "--dry-run",
      description = "Validate, try the mappings, and say what would change.")
  boolean dryRun;

  @Mixin ConnectOptions connect = new ConnectOptions();

  @Override
  public Integer call() throws InterruptedException {
    List<ConnectorFile> given = files.read().all();
    ConnectClient client = connect.client();
    List<ConnectorFile> connectors =
        connect.localRun().map(run -> given.stream().map(run::adapt).toList()).orElse(given);
    Validator.forCluster(client).requireValid(connectors);
    var wanted = new ConnectorFiles(connectors);
    NestedPrefixes.refuse(wanted, DeployedConnector.configs(client));
    Optional<Sources> sources =
        LocalLook.take(
            given, "look for rows that share an id, or for changed fields,", Sources::of);
    refuse(sources.map(Sources::collisions).orElse(List.of()));

    List<Deployment> deployments =
        connectors.stream().map(file -> new Deployment(client, file.raw())).toList();
    List<String> deployed = client.names();
    var plan =
        new Plan(
            wanted,
            deployments.stream().flatMap(one -> one.outline().stream()).toList(),
            sources.map(Sources::targets).orElseGet(() -> Target.declaredIn(wanted)),
            sink ->
                deployed.contains(sink)
                    ? new DeployedConnector(client, sink).topicsInOffsets()
                    : Set.of());
    refuse(plan.problems());
    plan.requireAccepted();
    plan.print();
    List<String> idle =
        sources
            .map(found -> Subscriptions.idleSinks(client, wanted, found.topics()))
            .orElse(List.of());
    idle.forEach(line -> System.err.println("warning: " + line));

    // A sink that somebody has stopped stays so, which a reindex would not leave it.
    List<ConnectorFile> sinks =
        IntStream.range(0, connectors.size())
            .filter(i -> connectors.get(i).kind() == Kind.SINK && !deployments.get(i).isHeld())
            .mapToObj(connectors::get)
            .toList();
    var reindexes = new DueReindexes(client, sinks, plan::planner);
    boolean isReached;
    if (dryRun) {
      deployments.forEach(one -> System.out.println(one.name() + ": " + one.describe(true)));
      reindexes.due().stream()
          .filter(index -> !plan.mentions(index.index()))
          .forEach(
              index -> System.out.println(reindexes.describe(index) + " That takes a reindex."));
      isReached = idle.isEmpty();
    } else {
      isReached = carryOut(plan, deployments, new ChangedQueries(client, wanted), reindexes);
    }
    return isReached && !plan.leavesAnIndexAlone() ? ExitCodes.OK : ExitCodes.FOUND_PROBLEMS;
  }

  /** What only the databases can tell. */
  private record Sources(List<Target> targets, Set<String> topics, List<String> collisions) {
    static Sources of(Flows flows) throws InterruptedException {
      return new Sources(Target.of(flows), flows.topics(), IdCollisions.find(flows, flows.all()));
    }
  }

  private static void refuse(List<String> problems) {
    if (!problems.isEmpty()) {
      throw Failure.badInput(String.join(" ", problems));
    }
  }

  /** Tells whether every reindex that was due has been made. */
  private static boolean carryOut(
      Plan plan, List<Deployment> deployments, ChangedQueries changed, DueReindexes reindexes)
      throws InterruptedException {
    plan.carryOut(reindexes);
    for (Deployment deployment : deployments) {
      deployment.apply();
      System.out.println(deployment.name() + ": " + deployment.describe(false));
    }
    for (Deployment deployment : deployments) {
      System.out.println(deployment.name() + ": " + deployment.awaitOutcome());
    }
    // Until then, the topics hold only what the old queries gave.
    if (changed.awaitFirstRecords() || !reindexes.hasOrders()) {
      reindexes.reindexWhatIsDue();
    }
    reindexes.warnOfOpenOrders();
    return reindexes.isComplete();
  }
}
