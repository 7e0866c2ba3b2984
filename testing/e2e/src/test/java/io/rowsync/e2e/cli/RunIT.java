package io.rowsync.e2e.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.rowsync.connect.ConnectorConfig;
import io.rowsync.connect.Http;
import io.rowsync.connect.Json;
import io.rowsync.connect.Ports;
import io.rowsync.e2e.fixture.Cli;
import io.rowsync.e2e.fixture.Pipeline;
import io.rowsync.e2e.fixture.Project;
import io.rowsync.e2e.sink.FaultProxy;
import io.rowsync.stack.Database;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.SaslAuthenticationException;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunIT {
  private static final String TABLES =
      """
      CREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(9));
      CREATE TABLE other (id INT PRIMARY KEY);
      CREATE TABLE vacant (id INT PRIMARY KEY);
      INSERT INTO t VALUES (1, 'a'), (2, 'b'), (3, 'c');
      INSERT INTO other VALUES (1)
      """;

  @TempDir Path folder;

  private Cli cli(Pipeline pipeline) {
    return new Cli(folder).env("DB_PASSWORD", pipeline.database().password());
  }

  /** As it would be written for a cluster. */
  private static ConnectorConfig source(Pipeline pipeline) {
    return pipeline
        .source()
        .with("connection.password", "${env:DB_PASSWORD}")
        .with("kafka.bootstrap.servers", "${env:ONLY_ON_THE_CLUSTER}")
        .with("kafka.security.protocol", "SSL")
        .with("topic.replication.factor", "3");
  }

  @Test
  void onceEndsOnlyWhenTheIndexHasCaughtUp(Pipeline pipeline) {
    pipeline.sql().execute(TABLES);
    Cli cli = cli(pipeline);
    // With no tracking column and no sweep, nothing but a full walk finds a change.
    String source =
        cli.write(source(pipeline).with("sweep.time.percent", "0").with("tasks.max", "2"));
    String sink = cli.write(pipeline.sink());

    assertThat(cli.run("run", source, sink, "--once").succeeded())
        .contains("Caught up: 4 documents.");
    assertThat(pipeline.documents("t")).containsOnlyKeys("1", "2", "3");

    pipeline.sql().execute("UPDATE t SET v = 'z' WHERE id = 1; DELETE FROM t WHERE id = 2");
    pipeline.search().deleteIndex(pipeline.index("other"));
    assertThat(cli.run("run", ".", "--once").succeeded())
        .contains("Caught up: 3 documents.", pipeline.index("other") + " is missing");
    assertThat(pipeline.documents("t")).containsOnlyKeys("1", "3");
    assertThat(pipeline.documents("t").get("1").path("v").asText()).isEqualTo("z");
    assertThat(pipeline.documents("other")).containsOnlyKeys("1");
  }

  @Test
  void onceFailsWithTheNumberAndPlaceOfBadRecords(Pipeline pipeline) {
    pipeline.sql().execute(TABLES + "; UPDATE t SET v = '7' WHERE id = 1");
    String numbers = "{\"mappings\": {\"properties\": {\"v\": {\"type\": \"long\"}}}}";
    pipeline.search().http().put("/" + pipeline.index("t"), numbers);
    Cli cli = cli(pipeline);
    cli.write(source(pipeline).with("table.include.list", "t"));
    ConnectorConfig tolerant = pipeline.sink().with("errors.tolerance", "all");
    String queueing = cli.write(tolerant.with("errors.deadletterqueue.topic.name", "dead"));
    String casting =
        cli.write(
            tolerant
                .named("casting")
                .with("index", pipeline.index("cast"))
                .with("transforms", "cast")
                .with("transforms.cast.type", "org.apache.kafka.connect.transforms.Cast$Value")
                .with("transforms.cast.spec", "v:int32"));

    Cli.Result result = cli.run("run", ".", "--once");

    assertThat(result.failed(1))
        .contains(
            queueing + " sent 2 bad records to the dead-letter topic dead.",
            casting + " dropped 2 bad records.");
    assertThat(result.out()).doesNotContain("Caught up");
    assertThat(pipeline.documents("t")).containsOnlyKeys("1");
  }

  @Test
  void onceDoesNotWaitForATableThatIsNotThere(Pipeline pipeline) {
    pipeline.sql().execute(TABLES);
    Cli cli = cli(pipeline);
    cli.write(source(pipeline).with("table.include.list", "absent.*"));
    cli.write(pipeline.sink());

    assertThat(cli.run("run", ".", "--once").failed(2)).contains("no table matches");
  }

  @Test
  void followsResumesAfterAKillAndFailsWithTheCause(Pipeline pipeline) throws IOException {
    pipeline.sql().execute(TABLES);
    Cli cli = cli(pipeline);
    String binlog =
        cli.write(
            source(pipeline)
                .with("table.include.list", "t")
                .with("capture", "binlog")
                .with("connection.user", Database.REPLICATOR)
                .with("error.grace.ms", "1000"));
    String dropped =
        cli.write(source(pipeline).named("dropped").with("table.include.list", "other"));
    String sink = cli.write(pipeline.sink().with("behavior.on.malformed.documents", "fail"));

    try (Cli.Running run = cli.start("run", binlog, dropped, sink)) {
      run.awaitOutput("Following changes");
      pipeline.sql().execute("DELETE FROM t WHERE id = 3");
      pipeline.awaitCount("t", 2);
      assertThat(cli.run("status").succeeded()).containsPattern("dropped +other +following +1 ");
      assertThat(cli.run("run", sink).failed(3)).contains("Another 'rowsync run'");
      requireClosedToOthers(pipeline);
      run.kill();
    }
    assertThat(cli.run("status").failed(2)).contains("No 'rowsync run' is using .rowsync");

    pipeline.sql().execute("DELETE FROM t WHERE id = 2");
    try (Cli.Running run = cli.start("run", binlog, sink)) {
      run.awaitOutput("Following changes");
      pipeline.awaitDocuments("t", "{\"1\": {\"id\": 1, \"v\": \"a\"}}");
      assertThat(Json.parse(cli.run("status", "--json").succeeded()).findValuesAsText("connector"))
          .containsExactly(pipeline.source().name(), pipeline.sink().name());

      pipeline
          .search()
          .http()
          .put(
              "/" + pipeline.index("t") + "/_mapping",
              "{\"properties\": {\"w\": {\"type\": \"long\"}}}");
      pipeline.sql().execute("ALTER TABLE t ADD w VARCHAR(9) DEFAULT 'text'");
      assertThat(run.awaitExit().failed(3)).contains(sink + " failed", "[w]").hasLineCount(1);
    }
  }

  @Test
  void aResumedRunWaitsForItsServersAndThenForItsOwnLoad(Pipeline pipeline) throws IOException {
    pipeline.sql().execute(TABLES);
    Path addresses = folder.resolve("addresses");
    Cli cli = cli(pipeline);
    ConnectorConfig source =
        source(pipeline).with("connection.url", "${file:" + addresses + ":database}");
    cli.write(source);
    cli.write(pipeline.sink().with("connection.url", "${file:" + addresses + ":search}"));
    String database = "database=" + pipeline.source().config().get("connection.url") + "\n";
    String search = "search=" + pipeline.elasticsearch().url() + "\n";

    try (Ports ports = new Ports()) {
      String nobody = Ports.HOST + ":" + ports.claim();
      String noSearch = "search=http://" + nobody + "\n";
      replace(addresses, database + noSearch);
      assertThat(cli.run("run", ".", "--once").failed(2)).contains("No answer from");

      replace(addresses, database + search);
      cli.run("run", ".", "--once").succeeded();

      // Each row takes a second, in which the last run's status must not end the wait.
      cli.write(
          source
              .without("table.include.list")
              .with("documents", "t")
              .with("documents.t.query", "SELECT id, SLEEP(1) AS slept FROM t"));
      replace(addresses, "database=jdbc:mariadb://" + nobody + "/shop\n" + search);
      assertThat(cli.run("run", ".", "--timeout", "1").failed(3))
          .contains("Not caught up after 1 s", "Cannot reach the database");

      replace(addresses, database + noSearch);
      try (var proxy = new FaultProxy(pipeline.elasticsearch().url(), "/");
          Cli.Running run = cli.start("run", ".")) {
        run.awaitOutput("Waiting for it");
        // It answers the probe that ends the wait, and is away again at once.
        var isFirst = new AtomicBoolean(true);
        proxy.inject(
            request ->
                isFirst.getAndSet(false)
                    ? request.target().send("GET", request.path(), null)
                    : request.refuse(503));
        replace(addresses, database + "search=" + proxy.url() + "\n");
        run.awaitOutput("Elasticsearch is not ready");
        replace(addresses, database + search);
        run.awaitOutput("Loaded: 3 documents.");
        assertThat(pipeline.documents("t").values()).hasSize(3).allMatch(row -> row.has("slept"));
      }
    }
  }

  /** In one step, since a run may be reading the file. */
  private static void replace(Path file, String text) throws IOException {
    Files.move(Files.writeString(file.resolveSibling("draft"), text), file, ATOMIC_MOVE);
  }

  @Test
  void onceDoesNotWaitForAPartitionThatKafkaHasEmptied(Pipeline pipeline) throws Exception {
    Cli cli = new Cli(folder);
    var partition = new TopicPartition(pipeline.topic("expired"), 0);
    try (Cli.Running run = cli.start("run", cli.write(pipeline.sink()))) {
      run.awaitOutput("Following changes");
      Map<String, Object> client = kafkaClient(address().path("password").asText());
      try (Admin admin = Admin.create(client);
          var producer =
              new KafkaProducer<>(client, new StringSerializer(), new StringSerializer())) {
        admin.createTopics(List.of(new NewTopic(partition.topic(), 1, (short) 1))).all().get();
        producer.send(new ProducerRecord<>(partition.topic(), "1", "{}")).get();
        admin.deleteRecords(Map.of(partition, RecordsToDelete.beforeOffset(1))).all().get();
      }
      run.stop();
    }

    String later = cli.write(pipeline.sink().named("later"));
    assertThat(cli.run("run", later, "--once").succeeded()).contains("Caught up.");
  }

  @Test
  void onceCopiesAnIndexThroughTheReader(Pipeline pipeline) {
    String original = pipeline.index("original");
    Http search = pipeline.search().http();
    search.put("/" + original, "{\"settings\": {\"number_of_shards\": 4}}");
    search.put("/" + original + "/_doc/1", "{\"n\": 1}");
    search.put("/" + original + "/_doc/2", "{\"n\": 2}");
    search.post("/" + original + "/_refresh", null);
    Cli cli = new Cli(folder);
    cli.write(pipeline.sink());
    cli.write(
        Project.example("reader.json")
            .without("search", "columns")
            .with("tasks.max", "2")
            .with("connection.url", pipeline.elasticsearch().url())
            .with("index", original)
            .with("topic", pipeline.topic("copy")));

    assertThat(cli.run("run", ".", "--once").succeeded()).contains("Caught up.");
    assertThat(pipeline.documents("copy")).hasSize(2).isEqualTo(pipeline.documents("original"));
  }

  private void requireClosedToOthers(Pipeline pipeline) throws IOException {
    Path state = folder.resolve(".rowsync");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(state)))
        .isEqualTo("rwx------");
    try (Stream<Path> files = Files.list(state)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        if (!file.toString().endsWith(".draft")) {
          assertThat(Files.readString(file, ISO_8859_1))
              .doesNotContain(pipeline.database().password());
        }
      }
    }

    var rest = new Http(address().path("url").asText());
    for (Http stranger : List.of(rest, rest.withPassword("rowsync", "wrong"))) {
      assertThat(stranger.send("GET", "/connectors/dropped/config", null).status()).isEqualTo(401);
      assertThat(stranger.send("POST", "/connectors/dropped/tasks", "[]").status()).isEqualTo(401);
    }
    assertThat(rest.send("GET", "/admin/loggers", null).isSuccess()).isFalse();
    try (Admin admin = Admin.create(kafkaClient("wrong"))) {
      assertThatThrownBy(() -> admin.listTopics().names().get())
          .hasCauseInstanceOf(SaslAuthenticationException.class);
    }
  }

  private JsonNode address() throws IOException {
    return Json.parse(Files.readString(folder.resolve(".rowsync/address.json"))).path("run");
  }

  private Map<String, Object> kafkaClient(String password) throws IOException {
    return Map.of(
        "bootstrap.servers",
        address().path("bootstrapServers").asText(),
        "security.protocol",
        "SASL_PLAINTEXT",
        "sasl.mechanism",
        "PLAIN",
        "sasl.jaas.config",
        "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"rowsync\" password=\"%s\";"
            .formatted(password));
  }
}
