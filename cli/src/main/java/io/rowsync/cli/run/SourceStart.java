package io.rowsync.cli.run;

import io.rowsync.cli.connect.SourceOffsets;
import io.rowsync.cli.files.ConnectorFile;
import io.rowsync.connect.ConnectClient;
import io.rowsync.source.sync.Progress;
import io.rowsync.source.sync.Report;
import java.util.HashMap;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Starts a source without the status in its offsets, which would pass for this run's. */
final class SourceStart {
  private SourceStart() {}

  static void resuming(ConnectClient client, ConnectorFile source) {
    start(client, source, SourceStart::withoutStatus);
  }

  /** A feed may miss changes, and the sweep takes its time. A first load does neither. */
  static void withFullWalk(ConnectClient client, ConnectorFile source) {
    start(client, source, offset -> Progress.parse(offset).toOffsetThatLoadsAgain());
  }

  private static Map<String, Object> withoutStatus(Map<String, Object> offset) {
    var rest = new HashMap<>(offset);
    rest.keySet().removeIf(key -> key.startsWith(Report.PREFIX));
    return rest;
  }

  private static void start(
      ConnectClient client, ConnectorFile source, UnaryOperator<Map<String, Object>> rewrite) {
    client.request(
        "POST",
        "/connectors",
        Map.of("name", source.name(), "config", source.raw().config(), "initial_state", "STOPPED"));
    SourceOffsets.rewrite(client, source.name(), rewrite);
    client.request("PUT", ConnectClient.path(source.name()) + "/resume", null);
  }
}
