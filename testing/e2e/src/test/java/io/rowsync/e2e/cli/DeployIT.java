package io.rowsync.e2e.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.rowsync.connect.ConnectClient;
import io.rowsync.connect.ConnectorConfig;
import io.rowsync.connect.Http;
import io.rowsync.connect.Json;
import io.rowsync.connect.Ports;
import io.rowsync.e2e.fixture.Cli;
import io.rowsync.e2e.fixture.Pipeline;
import io.rowsync.e2e.fixture.Shared;
import io.rowsync.stack.WorkerSpec;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Deploy and status, on a worker that needs TLS, a client certificate and a password. */
class DeployIT {
  private static final String PASSWORD_VARIABLE = "ROWSYNC_CONNECT_PASSWORD";
  private static final List<String> ACCESS =
      List.of(
          "--connect-ca=cert.pem",
          "--connect-cert=cert.pem",
          "--connect-key=key.pem",
          "--connect-user=" + SecureWorker.USER);

  @TempDir Path folder;
  private Cli cli;
  private ConnectClient connect;

  @Test
  void deploysAndShowsStatus(Pipeline pipeline) throws Exception {
    try (var ports = new Ports()) {
      startWorker(pipeline, "https://127.0.0.1:" + ports.claim());
      pipeline.sql().execute("CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1), (2)");
      cli.write("secrets", "db=" + pipeline.database().password());
      ConnectorConfig source =
          pipeline
              .source()
              .named("a source?é")
              .with("table.include.list", "t")
              .with("connection.password", "${file:" + folder.resolve("secrets") + ":db}");

      saysWhatAccessIsMissing();
      changesNothingUnlessAllIsValid(pipeline, source);
      createsWithPlaceholdersKept(pipeline, source);
      showsWhatAPausedSinkHasLeft(pipeline);
      showsAFailureAndRestartsAfterIt(pipeline, source);
    }
  }

  /** Both sides of the test above build the header with this method. */
  @Test
  void basicAuthenticationFollowsTheStandardsExample() {
    assertThat(Http.basicAuthorization("Aladdin", "open sesame"))
        .isEqualTo("Basic QWxhZGRpbjpvcGVuIHNlc2FtZQ==");
  }

  private void startWorker(Pipeline pipeline, String url) throws Exception {
    WorkerSpec spec =
        SecureWorker.secure(Shared.workerSpec(pipeline.name()), folder, url)
            .withProperty("config.providers", "file")
            .withProperty(
                "config.providers.file.class",
                "org.apache.kafka.common.config.provider.FileConfigProvider");
    pipeline.useOwnWorker(unused -> spec);
    connect =
        new ConnectClient(
            pipeline.connect().http().withPassword(SecureWorker.USER, SecureWorker.PASSWORD));
    cli = new Cli(folder).env("ROWSYNC_CONNECT_URL", url);
  }

  private void saysWhatAccessIsMissing() {
    assertThat(cli.run("status").failed(3)).contains("over TLS", "--connect-ca");
    cli.env(PASSWORD_VARIABLE, "mistaken");
    assertThat(run("status").failed(3)).contains("refused the user").doesNotContain("mistaken");
    cli.env(PASSWORD_VARIABLE, SecureWorker.PASSWORD);
  }

  private void changesNothingUnlessAllIsValid(Pipeline pipeline, ConnectorConfig source) {
    String misspelt = cli.write("source.json", Json.write(source.with("captur", "poll")));

    assertThat(run("deploy", cli.write(pipeline.sink()), misspelt).failed(2))
        .contains("source.json: captur is not a setting");
    assertThat(connect.request("GET", "/connectors", null)).isEmpty();
  }

  private void createsWithPlaceholdersKept(Pipeline pipeline, ConnectorConfig source) {
    assertThat(deploy(source, pipeline.sink()).succeeded())
        .contains(source.name() + ": created", source.name() + ": running");
    assertThat(connect.config(source.name()).orElseThrow().config().get("connection.password"))
        .startsWith("${file:");
    pipeline.awaitCount("t", 2);
    awaitRow(
        pipeline,
        row -> {
          assertThat(row.path("state").asText()).isEqualTo("following");
          assertThat(row.path("rows").asInt()).isEqualTo(2);
          assertThat(row.path("waitingRecords").asText()).isEqualTo("0");
        });
  }

  private void showsWhatAPausedSinkHasLeft(Pipeline pipeline) {
    String sink = ConnectClient.path(pipeline.sink().name());
    connect.request("PUT", sink + "/stop", null);
    pipeline.await().until(() -> connect.status(pipeline.sink().name()).path("tasks").isEmpty());
    pipeline.sql().execute("INSERT INTO t VALUES (3), (4), (5)");

    awaitRow(pipeline, row -> assertThat(row.path("waitingRecords").asInt()).isEqualTo(3));
  }

  private void showsAFailureAndRestartsAfterIt(Pipeline pipeline, ConnectorConfig source) {
    ConnectorConfig impatient =
        source
            .without("table.include.list")
            .with("documents", "d")
            .with("documents.d.query", "SELECT id FROM t")
            .with("error.grace.ms", "0");
    assertThat(deploy(impatient, pipeline.sink()).succeeded())
        .contains(source.name() + ": updated", "sink: unchanged", "sink: stays stopped");
    pipeline.sql().execute("RENAME TABLE t TO away");
    pipeline.await().until(() -> connect.failure(source.name()).isPresent());

    Cli.Result status = run("status");
    assertThat(status.exitCode()).isEqualTo(1);
    assertThat(status.out())
        .containsPattern(" d +failed ")
        .contains(".t' doesn't exist")
        .doesNotContain("Exception");

    pipeline.sql().execute("RENAME TABLE away TO t");
    assertThat(deploy(impatient, pipeline.sink()).succeeded())
        .contains(source.name() + ": restarted", source.name() + ": running");
  }

  private Cli.Result deploy(ConnectorConfig source, ConnectorConfig sink) {
    return run("deploy", cli.write("source.json", Json.write(source)), cli.write(sink));
  }

  private void awaitRow(Pipeline pipeline, Consumer<JsonNode> check) {
    try (Cli.Running watch = cli.start(withAccess("status", "--watch", "--json"))) {
      pipeline
          .await()
          .atMost(Duration.ofMinutes(4))
          .untilAsserted(
              () -> {
                String output = Files.readString(watch.outFile());
                assertThat(output).endsWith("]\n");
                check.accept(Json.parse(output.lines().reduce((a, b) -> b).orElseThrow()).get(0));
              });
    }
  }

  private Cli.Result run(String... args) {
    return cli.run(withAccess(args));
  }

  private static String[] withAccess(String... args) {
    return Stream.concat(Stream.of(args), ACCESS.stream()).toArray(String[]::new);
  }
}
