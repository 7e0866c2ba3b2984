package io.rowsync.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowsync.connect.Http;
import io.rowsync.e2e.fixture.Project;
import io.rowsync.stack.WorkerSpec;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.Network;
import org.testcontainers.containers.wait.strategy.Wait;
import org.testcontainers.images.builder.ImageFromDockerfile;
import org.testcontainers.kafka.KafkaContainer;

class DockerImageIT {
  private static final int REST_PORT = 8083;

  @Test
  @EnabledIf(value = "hasDocker", disabledReason = "There is no Docker engine")
  void theImageStartsAWorkerWithBothConnectors() {
    var image =
        new ImageFromDockerfile()
            .withFileFromPath("Dockerfile", Project.HOME.resolve("docker/Dockerfile"))
            .withFileFromPath(
                "docker/worker.properties", Project.HOME.resolve("docker/worker.properties"))
            .withFileFromPath("dist/target/rowsync-connect.jar", Project.PLUGIN_JAR);
    try (Network network = Network.newNetwork();
        var kafka = new KafkaContainer("apache/kafka:" + WorkerSpec.NEWEST_KAFKA);
        var connect = new GenericContainer<>(image)) {
      kafka.withNetwork(network).withListener("kafka:19092").start();
      connect
          .withNetwork(network)
          .withEnv("CONNECT_BOOTSTRAP_SERVERS", "kafka:19092")
          .withExposedPorts(REST_PORT)
          .waitingFor(Wait.forHttp("/health").withStartupTimeout(Duration.ofMinutes(3)))
          .start();

      var rest = new Http("http://" + connect.getHost() + ":" + connect.getMappedPort(REST_PORT));
      assertThat(rest.get("/connector-plugins").findValuesAsText("class"))
          .contains("io.rowsync.source.SqlSourceConnector", "io.rowsync.sink.IndexSinkConnector");
    }
  }

  static boolean hasDocker() {
    boolean configured =
        System.getenv("DOCKER_HOST") != null || Files.exists(Path.of("/var/run/docker.sock"));
    return configured && DockerClientFactory.instance().isDockerAvailable();
  }
}
