package io.rowsync.e2e.sink;

import static io.rowsync.e2e.sink.SecuredCluster.PASSWORD;
import static io.rowsync.e2e.sink.SecuredCluster.TLS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.rowsync.connect.ConnectorConfig;
import io.rowsync.e2e.fixture.Cli;
import io.rowsync.e2e.fixture.Pipeline;
import io.rowsync.e2e.fixture.Project;
import io.rowsync.e2e.fixture.Shared;
import io.rowsync.elasticsearch.Cluster;
import io.rowsync.elasticsearch.ConnectionConfig;
import io.rowsync.stack.Database;
import io.rowsync.stack.WorkerSpec;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SecurityIT {
  private static final String LOG = "-Dorg.slf4j.simpleLogger.";
  private static final String PROVIDERS = "org.apache.kafka.common.config.provider.";

  private static SecuredCluster cluster;

  @BeforeAll
  static void startCluster() throws Exception {
    cluster = new SecuredCluster();
  }

  @AfterAll
  static void stopCluster() {
    cluster.close();
  }

  @Test
  void validationNamesWhatTheClusterMisses(Pipeline pipeline) {
    pipeline.use(cluster.server);
    var connect = pipeline.connect();
    var config = cluster.asUser("sink", new SinkRig(pipeline).config());
    String byName = cluster.server.url().replace("127.0.0.1", "localhost");

    pipeline.await().untilAsserted(() -> assertThat(connect.validate(config)).isEmpty());
    assertThat(
            connect.validate(config.without(TLS + "truststore.type", TLS + "truststore.location")))
        .hasEntrySatisfying("connection.url", error -> assertThat(error).contains("issuer"));
    assertThat(connect.validate(config.with("connection.url", byName)))
        .containsOnlyKeys("connection.url");
    // Which key has the error depends on whether the server's alert overtakes its hanging up.
    assertThat(
            connect
                .validate(config.without(TLS + "keystore.type", TLS + "keystore.location"))
                .values())
        .singleElement()
        .asString()
        .contains("demands a client certificate");
    assertThat(connect.validate(config.without(TLS + "truststore.type")))
        .hasEntrySatisfying(
            TLS + "truststore.location", error -> assertThat(error).contains("type to PEM"));
    assertThat(connect.validate(config.without("connection.username", "connection.password")))
        .containsOnlyKeys("connection.username");
    assertThat(connect.validate(config.with("connection.password", "wrong")))
        .containsOnlyKeys("connection.password");
    assertThat(connect.validate(config.with("index", "forbidden")).get("connection.username"))
        .contains("forbidden", "privileges");
  }

  @Test
  void indexPrivilegesSufficeAndTooLargeARequestIsSplit(Pipeline pipeline) throws Exception {
    pipeline.use(cluster.server);
    var rig = new SinkRig(pipeline);
    var connect = pipeline.connect();
    var config = cluster.asUser("sink", rig.configWithDeadLetters());
    pipeline.await().untilAsserted(() -> assertThat(connect.validate(config)).isEmpty());
    rig.send(
        IntStream.range(0, 300)
            .mapToObj(
                n ->
                    rig.record(
                        "" + n,
                        1,
                        "t=t;tags=*(n=l)",
                        "{\"t\":\"%s\"}".formatted("x".repeat(n == 150 ? 900_000 : 9000)))));

    pipeline.start(config);

    rig.awaitCommitted(300);
    assertThat(rig.metric("documents-written-total")).isEqualTo(299);
    assertThat(rig.deadLetters()).singleElement().asString().contains("id '150'", "HTTP 413");

    connect.update(config.with("connection.username", "writer").with("schema.ignore", "true"));
    rig.send(rig.record("last", 1, "t=t", "{\"t\":\"x\"}"));
    rig.awaitCommitted(301);
    assertThat(rig.deadLetters()).hasSize(1);
    assertThat(pipeline.worker().log())
        .doesNotContain(
            "ClosedSelectorException", "Index '" + rig.topic + "' cannot have the alias");
  }

  @Test
  void indexPrivilegesSufficeToRefillAndToSetAside(Pipeline pipeline, @TempDir Path folder)
      throws Exception {
    pipeline.use(cluster.server);
    var rig = new SinkRig(pipeline);
    var config =
        cluster
            .asUser("sink", rig.config())
            .with("index.mappings", "{\"properties\":{\"n\":{\"type\":\"byte\"}}}");
    pipeline.await().untilAsserted(() -> assertThat(pipeline.connect().validate(config)).isEmpty());
    rig.send(rig.record("1", 1, "n=l", "{\"n\":1}"));
    pipeline.start(config);
    rig.awaitCommitted(1);

    try (var search = new Cluster(new ConnectionConfig(config.config()), 1, "")) {
      search.indices().delete(rig.topic).require("delete the index");
    }
    rig.awaitMetric("documents-written-total", 2);
    rig.send(rig.record("2", 2, "n=l", "{\"n\":1000}"));
    rig.awaitCommitted(2);

    // This user may not read, so it can save a refusal and not list it.
    Cli cli = new Cli(folder).env("ROWSYNC_CONNECT_URL", pipeline.worker().url());
    String own = rig.name() + ": " + rig.topic + ": ";
    assertThat(cli.run("status").out())
        .containsPattern(own + "Cannot search .* privileges read, write and manage");
    pipeline.connect().update(config.with("connection.username", "reindex"));
    pipeline
        .await()
        .untilAsserted(
            () -> assertThat(cli.run("status").out()).contains(own + "Document '2' is set aside"));
    rig.send(rig.record("2", 3, "n=l", "{\"n\":2}"));
    rig.awaitCommitted(3);
    pipeline.await().untilAsserted(() -> assertThat(cli.run("status").out()).doesNotContain(own));
  }

  @Test
  void indexPrivilegesSufficeForAReindex(Pipeline pipeline, @TempDir Path folder) throws Exception {
    pipeline.use(cluster.server);
    var rig = new ReindexRig(pipeline, folder);
    var config = cluster.asUser("reindex", rig.sink.config());
    pipeline.await().untilAsserted(() -> assertThat(pipeline.connect().validate(config)).isEmpty());
    rig.start(config);

    assertThat(rig.reindex(config).succeeded()).contains("is now an alias", "kept in");
    assertThat(rig.reindex(config, "--delete-old").succeeded())
        .contains("Deleted " + rig.sink.topic);
  }

  @Test
  void indexPrivilegesSufficeToVerifyAndToRepair(Pipeline pipeline, @TempDir Path folder) {
    pipeline.use(cluster.server);
    pipeline
        .sql()
        .execute("CREATE TABLE docs (id INT PRIMARY KEY); INSERT INTO docs VALUES (1), (2)");
    var repairing = cluster.asUser("reindex", pipeline.sink());
    pipeline
        .await()
        .untilAsserted(() -> assertThat(pipeline.connect().validate(repairing)).isEmpty());
    var cli = new Cli(folder);
    String source = cli.write(pipeline.source());
    String repairs = cli.write(repairing);
    String looks = cli.write(cluster.asUser("verify", pipeline.sink()).named("looks"));
    cli.run("verify", source, repairs, "--wait=0", "--repair").succeeded();
    pipeline.sql().execute("UPDATE docs SET id = 3 WHERE id = 2");

    Cli.Result drift = cli.run("verify", source, looks, "--wait=0");
    Cli.Result repair = cli.run("verify", source, repairs, "--wait=0", "--repair");

    assertThat(drift.err()).contains("1 missing, 1 extra.").doesNotContain("may not");
    assertThat(repair.succeeded()).isEqualTo(drift.out());
  }

  @Test
  void indexPrivilegesSufficeToReadAndToExport(Pipeline pipeline, @TempDir Path folder)
      throws Exception {
    pipeline.use(cluster.server);
    var rig = new SinkRig(pipeline);
    var sink = cluster.asUser("sink", rig.config());
    pipeline.await().untilAsserted(() -> assertThat(pipeline.connect().validate(sink)).isEmpty());
    rig.send(rig.record("a", 1, "t=t", "{\"t\":\"x\"}"));
    pipeline.start(sink);
    rig.awaitCommitted(1);

    for (String mode : List.of("follow", "once")) {
      String topic = pipeline.topic(mode);
      pipeline.start(
          cluster
              .asUser("reader", Project.example("reader.json").without("search", "columns"))
              .named(pipeline.name() + "-" + mode)
              .with("connection.url", cluster.server.url())
              .with("index", rig.topic)
              .with("topic", topic)
              .with("mode", mode));
      pipeline.await().untilAsserted(() -> assertThat(pipeline.topics().read(topic)).hasSize(1));
    }

    var cli = new Cli(folder);
    String[] export = {
      "export",
      "--url=" + cluster.server.url(),
      "--index=" + rig.topic,
      "--user=export",
      "--password-file=password",
      "--ca=" + cluster.files.resolve("ca.crt"),
      "--set=" + TLS + "keystore.type=PEM",
      "--set=" + TLS + "keystore.location=" + cluster.files.resolve("client.pem")
    };
    cli.write("password", PASSWORD + "\r\n");
    assertThat(cli.run(export).succeeded()).isEqualTo("{\"t\":\"x\"}\n");
    var csv = new ArrayList<>(List.of(export));
    csv.set(csv.indexOf("--user=export"), "--user=reader");
    csv.add("--format=csv");
    assertThat(cli.run(csv.toArray(String[]::new)).succeeded()).isEqualTo("t\nx\n");
    cli.write("password", "wrong-secret");
    assertThat(cli.run(export).failed(3)).contains("--user").doesNotContain("wrong-secret");
  }

  @Test
  void noSecretReachesADebugLogAReplyOrATopic(Pipeline pipeline, @TempDir Path folder)
      throws Exception {
    pipeline.use(cluster.server);
    useTalkativeWorker(pipeline);
    var rig = new SinkRig(pipeline);
    String databasePassword = pipeline.database().password();
    Files.writeString(folder.resolve("search"), PASSWORD);
    Path file =
        Files.writeString(
            folder.resolve("secrets"),
            "db=%s\nheader=token-secret\nproxy=proxy-secret\nwrong=wrong-secret"
                .formatted(databasePassword));
    String secret = "${file:" + file + ":%s}";
    pipeline.sql().execute("CREATE TABLE docs (id INT PRIMARY KEY); INSERT INTO docs VALUES (1)");
    String url =
        pipeline.database().url(pipeline.name()) + "?user=" + Database.REPLICATOR + "&password=";
    ConnectorConfig source =
        pipeline
            .source()
            .without("connection.user", "connection.password")
            .with("connection.url", url + secret.formatted("db"))
            .with("capture", "binlog")
            .with("table.include.list", "docs")
            .with("error.grace.ms", "1")
            .with("transforms", "e")
            .with("transforms.e.type", "io.rowsync.transforms.Enrich")
            .with("transforms.e.connection.url", url + "${env:DB_PASSWORD}")
            .with("transforms.e.query", "SELECT :id AS n")
            .with("transforms.e.target", "e");
    var replies = new ArrayList<String>();

    int port = URI.create(cluster.server.url()).getPort();
    try (var proxy = new TunnelProxy(port, base64("p:proxy-secret"))) {
      ConnectorConfig sink =
          cluster
              .asUser("sink", rig.config())
              .without(TLS + "keystore.location")
              .with(TLS + "keystore.key", "${dir:" + cluster.files + ":client.key}")
              .with(TLS + "keystore.certificate.chain", "${dir:" + cluster.files + ":client.crt}")
              .with("connection.password", "${dir:" + folder + ":search}")
              .with("connection.header.X-Token", secret.formatted("header"))
              .with("connection.header.X-Other", "${env:SEARCH_TOKEN}")
              .with("proxy.host", "127.0.0.1")
              .with("proxy.port", "" + proxy.port())
              .with("proxy.username", "p")
              .with("proxy.password", secret.formatted("proxy"));
      pipeline.await().untilAsserted(() -> assertThat(pipeline.connect().validate(sink)).isEmpty());
      pipeline.start(source, sink);
      rig.awaitCommitted(1);
      pipeline.sql().execute("INSERT INTO docs VALUES (2)");
      rig.awaitCommitted(2);
      assertThat(proxy.tunnels).hasPositiveValue();

      String wrong = secret.formatted("wrong");
      for (ConnectorConfig refused :
          List.of(
              source.with("connection.url", url + wrong),
              source.with("connection.url", "jdbc:none://u:" + wrong + "@127.0.0.1/db"),
              source.with("transforms.e.connection.url", "jdbc:none://u:" + wrong + "@127.0.0.1"),
              source.with("connection.url", url + "${env:WRONG}"),
              sink.with("connection.password", "${env:WRONG}"),
              sink.with("connection.password", wrong),
              sink.with("proxy.password", wrong),
              sink.with("connection.url", "https://sink:" + wrong + "@127.0.0.1:" + port))) {
        replies.add(validation(pipeline, refused));
      }
    }
    pipeline.sql().execute("DROP TABLE docs");
    await()
        .atMost(Duration.ofMinutes(2))
        .until(() -> pipeline.connect().failure(source.name()), Optional::isPresent);

    replies.add(
        pipeline
            .connect()
            .request("GET", "/connectors?expand=status&expand=info", null)
            .toString());
    for (String store : List.of("config", "status", "offset")) {
      pipeline
          .topics()
          .forEach(
              "_" + pipeline.name() + "-" + store,
              record ->
                  replies.add(record.value() == null ? "" : new String(record.value(), UTF_8)));
    }
    List<String> lines = new ArrayList<>(pipeline.worker().log().lines().toList());
    lines.addAll(replies);
    assertThat(lines)
        .anyMatch(line -> line.contains(">> Proxy-Authorization: [hidden]"))
        .anyMatch(line -> line.contains("${env:SEARCH_TOKEN}"))
        .anyMatch(line -> line.contains("SqlSourceTask") && line.contains(secret.formatted("db")));
    List<String> secrets =
        List.of(
            databasePassword,
            "ssword-1",
            base64("sink:" + PASSWORD),
            base64("p:proxy-secret"),
            "token-secret",
            "variable-secret",
            "proxy-secret",
            "wrong-secret",
            Files.readAllLines(cluster.files.resolve("client.key")).get(1));
    assertThat(lines.stream().filter(line -> secrets.stream().anyMatch(line::contains))).isEmpty();
  }

  private static void useTalkativeWorker(Pipeline pipeline) {
    WorkerSpec spec =
        Shared.workerSpec(pipeline.name())
            .withProperty("config.providers", "file,dir,env")
            .withProperty("config.providers.env.class", PROVIDERS + "EnvVarConfigProvider")
            .withProperty("config.providers.file.class", PROVIDERS + "FileConfigProvider")
            .withProperty("config.providers.dir.class", PROVIDERS + "DirectoryConfigProvider")
            .withJvmOptions(
                LOG + "defaultLogLevel=debug",
                LOG + "log.io.rowsync=trace",
                LOG + "log.org.eclipse.jetty=info",
                LOG + "log.org.apache.kafka.clients=info");
    pipeline.use(
        pipeline
            .ownStack()
            .worker(Shared.broker(), spec)
            .withVariable("DB_PASSWORD", pipeline.database().password())
            .withVariable("SEARCH_TOKEN", "variable-secret")
            .withVariable("WRONG", "wrong-secret"));
  }

  /** The whole reply, which also echoes each value. */
  private static String validation(Pipeline pipeline, ConnectorConfig connector) {
    String plugin = connector.config().get("connector.class");
    return pipeline
        .connect()
        .http()
        .send(
            "PUT",
            "/connector-plugins/" + plugin + "/config/validate",
            connector.with("name", connector.name()).config())
        .body();
  }

  private static String base64(String text) {
    return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
  }
}
