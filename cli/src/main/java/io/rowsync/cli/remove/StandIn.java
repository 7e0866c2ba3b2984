package io.rowsync.cli.remove;

import io.rowsync.cli.files.ConnectorFile;
import io.rowsync.connect.ConnectClient;
import io.rowsync.plugin.Version;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.connector.Task;
import org.apache.kafka.connect.source.SourceConnector;
import org.apache.kafka.connect.source.SourceTask;

/**
 * Takes a source's name in a state folder that no run is using. Connect reaches offsets only
 * through a connector, and would create the real one only while its database answers.
 */
public final class StandIn extends SourceConnector {
  /** It is there only if the source has offsets. */
  static void createFor(ConnectClient client, ConnectorFile source) {
    client.request(
        "POST",
        "/connectors",
        Map.of(
            "name", source.name(),
            "config", Map.of("connector.class", StandIn.class.getName()),
            "initial_state", "STOPPED"));
    if (client.offsets(source.name()).isEmpty()) {
      client.delete(source.name());
    }
  }

  @Override
  public String version() {
    return Version.get();
  }

  @Override
  public ConfigDef config() {
    return new ConfigDef();
  }

  @Override
  public Class<? extends Task> taskClass() {
    return SourceTask.class;
  }

  @Override
  public List<Map<String, String>> taskConfigs(int maxTasks) {
    return List.of();
  }

  @Override
  public void start(Map<String, String> properties) {}

  @Override
  public void stop() {}
}
