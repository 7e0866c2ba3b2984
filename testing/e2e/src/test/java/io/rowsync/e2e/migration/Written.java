package io.rowsync.e2e.migration;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowsync.connect.ConnectorConfig;
import io.rowsync.e2e.fixture.Pipeline;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The connector files that a command wrote. */
final class Written {
  private Written() {}

  /** Starts them on the test's worker, which has no environment to take the password from. */
  static void start(Path folder, Pipeline pipeline) throws IOException {
    List<ConnectorConfig> connectors = new ArrayList<>();
    try (Stream<Path> files = Files.list(folder.resolve("connectors"))) {
      for (Path file : files.toList()) {
        ConnectorConfig connector = ConnectorConfig.read(file);
        if (connector.name().endsWith("-source")) {
          assertThat(Files.readString(file)).doesNotContain(pipeline.database().password());
          assertThat(connector.config()).containsEntry("connection.password", "${env:DB_PASSWORD}");
          connector = connector.with("connection.password", pipeline.database().password());
        }
        connectors.add(connector);
      }
    }
    pipeline.start(connectors.toArray(ConnectorConfig[]::new));
  }
}
