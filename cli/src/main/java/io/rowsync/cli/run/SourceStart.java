package io.rowsync.cli.run;

import io.rowsync.cli.connect.SourceOffsets;
import io.rowsync.cli.files.ConnectorFile;
import io.rowsync.connect.ConnectClient;
import io.rowsync.source.inspect.SourceOffset;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Starts a source without the status in its offsets, which would pass for this run's. */
final class SourceStart {
  private SourceStart() {}

  static void resuming(ConnectClient client, ConnectorFile source) {
    start(client, source, SourceOffset::withoutStatus);
  }

  /** A feed may miss changes, and the sweep takes its time. A first load does neither. */
  static void withFullWalk(ConnectClient client, ConnectorFile source) {
    start(client, source, SourceOffset::loadingAgain);
  }

  private static void start(
      ConnectClient client, ConnectorFile source, UnaryOperator<SourceOffset> rewrite) {
    client.request(
        "POST",
        "/connectors",
        Map.of("name", source.name(), "config", source.raw().config(), "initial_state", "STOPPED"));
    SourceOffsets.rewrite(client, source.name(), rewrite);
    client.request("PUT", ConnectClient.path(source.name()) + "/resume", null);
  }
}
