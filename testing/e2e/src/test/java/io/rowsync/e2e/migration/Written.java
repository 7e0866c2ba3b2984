package io.rowsync.e2e.migration;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowsync.connect.ConnectorConfig;
import io.rowsync.connect.Json;
import io.rowsync.e2e.fixture.Cli;
import io.rowsync.e2e.fixture.Pipeline;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The pipelines that a command wrote. */
final class Written {
  private Written() {}

  /** Starts them on the test's worker, which has no environment to take the password from. */
  static void start(Path folder, Pipeline pipeline) throws IOException {
    List<ConnectorConfig> connectors = new ArrayList<>();
    for (String line : new Cli(folder).run("render", "connectors").succeeded().lines().toList()) {
      ConnectorConfig connector =
          Json.MAPPER.readValue(line, ConnectorConfig.class).without("name");
      if (connector.name().endsWith("-source")) {
        assertThat(line).doesNotContain(pipeline.database().password());
        assertThat(connector.config()).containsEntry("connection.password", "${env:DB_PASSWORD}");
        connector = connector.with("connection.password", pipeline.database().password());
      }
      connectors.add(connector);
    }
    pipeline.start(connectors.toArray(ConnectorConfig[]::new));
  }
}
