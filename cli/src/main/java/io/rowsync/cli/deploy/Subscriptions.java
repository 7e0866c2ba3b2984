package io.rowsync.cli.deploy;

import io.rowsync.cli.connect.DeployedConnector;
import io.rowsync.cli.files.ConnectorFile;
import io.rowsync.cli.files.ConnectorFiles;
import io.rowsync.cli.files.Kind;
import io.rowsync.cli.terminal.Failure;
import io.rowsync.connect.ConnectClient;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Finds the sinks that would run and never read a record. */
final class Subscriptions {
  private Subscriptions() {}

  /** A sentence for each sink that takes neither one of these topics nor any connector's. */
  static List<String> idleSinks(ConnectClient client, ConnectorFiles files, Set<String> topics) {
    List<String> idle = new ArrayList<>();
    for (ConnectorFile sink : files.of(Kind.SINK)) {
      try {
        if (topics.stream().noneMatch(sink::takes)
            && client.names().stream()
                .flatMap(name -> new DeployedConnector(client, name).topicsInUse().stream())
                .noneMatch(sink::takes)) {
          String key = sink.raw().config().containsKey("topics") ? "topics" : "topics.regex";
          idle.add(
              "%s: %s matches no topic of these sources, such as %s, nor any of a deployed connector."
                  .formatted(sink.placeOf(key), key, new TreeSet<>(topics).first()));
        }
      } catch (Failure ignored) {
        // Only the workers have the placeholder's value.
      }
    }
    return idle;
  }
}
