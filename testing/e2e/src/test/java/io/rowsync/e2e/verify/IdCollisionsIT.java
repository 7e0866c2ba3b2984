package io.rowsync.e2e.verify;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowsync.connect.ConnectorConfig;
import io.rowsync.e2e.fixture.Cli;
import io.rowsync.e2e.fixture.OnEachDatabase;
import io.rowsync.e2e.fixture.Pipeline;
import io.rowsync.e2e.fixture.Shared;
import io.rowsync.stack.WorkerSpec;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.config.provider.EnvVarConfigProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two rows with one id, as preview and deploy see them beforehand. */
class IdCollisionsIT {
  private static final String SHARDS =
      """
      CREATE TABLE o_0 (id INT PRIMARY KEY, code VARCHAR(9));
      CREATE TABLE o_1 (id INT PRIMARY KEY, code VARCHAR(9));
      INSERT INTO o_0 VALUES (1, 'a'), (2, 'b');
      INSERT INTO o_1 VALUES (1, 'c'), (3, 'd');
      """;

  @TempDir Path folder;

  @OnEachDatabase
  void previewLooksASmallTableUpInALargeOne(Pipeline pipeline) {
    pipeline
        .sql()
        .execute(
            """
            CREATE TABLE large (id INT PRIMARY KEY);
            CREATE TABLE small (id VARCHAR(30) PRIMARY KEY);
            INSERT INTO small VALUES ('x'), ('07'), ('99999999999999999999999'), ('29999');
            INSERT INTO large VALUES
            """
                + rows(30_000, "(%d)"));

    assertThat(collision(pipeline.source(), gathering(pipeline)))
        .contains(
            "The id 29999 in the index " + pipeline.index("all"),
            "row 29999 of small",
            "row 29999 of large",
            "AS _id");

    pipeline.sql().execute("DELETE FROM large WHERE id = 29999");
    assertNoCollision(pipeline.source(), gathering(pipeline));
  }

  @OnEachDatabase(postgres = false)
  void anIdThatAKeyCannotHoldIsNoError(Pipeline pipeline) {
    pipeline
        .sql()
        .execute(
            """
            CREATE TABLE large (id VARCHAR(9) CHARACTER SET latin1 PRIMARY KEY);
            CREATE TABLE small (id VARCHAR(9) CHARACTER SET utf8mb4 PRIMARY KEY);
            INSERT INTO small VALUES ('香'), ('K7');
            INSERT INTO large VALUES
            """
                + rows(600, "('k%d')"));

    assertNoCollision(pipeline.source(), gathering(pipeline));
  }

  @Test
  void previewSeesEachWayIntoOneIndex(Pipeline pipeline) {
    pipeline.sql().execute(SHARDS);
    ConnectorConfig source = pipeline.source();
    ConnectorConfig routing =
        pipeline
            .sink()
            .with("transforms", "route")
            .with("transforms.route.type", "org.apache.kafka.connect.transforms.RegexRouter")
            .with("transforms.route.regex", "(.*)_\\d")
            .with("transforms.route.replacement", "$1");
    ConnectorConfig sink = gathering(pipeline).without("topics.regex");

    assertThat(collision(source, routing)).contains("the index " + pipeline.index("o"));
    assertThat(
            collision(
                source.named("even").with("table.include.list", "o_0"),
                source.named("odd").with("table.include.list", "o_1"),
                sink.named("one").with("topics", pipeline.topic("o_0")),
                sink.named("two").with("topics", pipeline.topic("o_1"))))
        .contains("row 1 of o_0 (even.json) and row 1 of o_1 (odd.json)");
    assertThat(
            collision(
                queries(pipeline, "SELECT * FROM o_0", "SELECT * FROM o_1")
                    .with("documents.b.topic", "a"),
                pipeline.sink().with("write.method", "upsert")))
        .contains("the topic " + pipeline.topic("a"));

    pipeline.sql().execute("UPDATE o_1 SET code = 'b' WHERE id = 3");
    assertThat(collision(source, gathering(pipeline).with("document.id", "%{code}")))
        .contains("The id b", "row 2 of o_0", "row 3 of o_1", "document.id");
  }

  @Test
  void previewPassesRowsThatDoNotReplaceEachOther(Pipeline pipeline) {
    pipeline.sql().execute(SHARDS);
    ConnectorConfig source = pipeline.source();
    ConnectorConfig sink = gathering(pipeline);
    ConnectorConfig ofOne = sink.without("topics.regex").with("topics", pipeline.topic("o_0"));

    assertNoCollision(source, sink.with("write.method", "upsert"));
    assertNoCollision(source, sink.with("key.ignore", "true"));
    assertNoCollision(
        source, pipeline.sink().with("data.stream.type", "logs").with("data.stream.dataset", "o"));
    assertNoCollision(
        source,
        ofOne,
        ofOne.named("again"),
        ofOne
            .named("elsewhere")
            .with("topics", pipeline.topic("o_1"))
            .with("connection.url", "http://elsewhere.invalid"));
    assertNoCollision(
        queries(pipeline, "SELECT * FROM o_0", "SELECT CONCAT('b-', id) AS _id, code FROM o_1"),
        sink);
  }

  @Test
  void previewPassesRowsThatKeepMoving(Pipeline pipeline) {
    pipeline
        .sql()
        .execute(
            "CREATE TABLE item (id INT PRIMARY KEY, status INT); INSERT INTO item VALUES "
                + rows(1000, "(%d, 1)"));
    ConnectorConfig source =
        queries(
            pipeline,
            "SELECT id FROM item WHERE status = 1",
            "SELECT id FROM item WHERE status = 2");
    ConnectorConfig sink = gathering(pipeline);

    var preview = CompletableFuture.runAsync(() -> assertNoCollision(source, sink));
    while (!preview.isDone()) {
      pipeline.sql().execute("UPDATE item SET status = 3 - status");
    }
    assertThat(preview).isCompleted();
  }

  @Test
  void deployRefusesAndChangesNothing(Pipeline pipeline) {
    pipeline.sql().execute(SHARDS);
    ConnectorConfig source = pipeline.source();
    ConnectorConfig sink = gathering(pipeline);

    for (String command : List.of("deploy --dry-run", "deploy")) {
      assertThat(run(command + " --connect " + pipeline.worker().url(), source, sink).failed(2))
          .contains("row 1 of o_0", "row 1 of o_1", "CONCAT('o_1-', id) AS _id");
    }
    assertThat(pipeline.connect().config(source.name())).isEmpty();
    assertThat(pipeline.connect().config(sink.name())).isEmpty();
  }

  @Test
  void deployGoesOnWhereItCannotLook(Pipeline pipeline) throws IOException {
    pipeline.sql().execute(SHARDS);
    WorkerSpec spec =
        Shared.workerSpec(pipeline.name())
            .withProperty("config.providers", "env")
            .withProperty("config.providers.env.class", EnvVarConfigProvider.class.getName());
    pipeline.use(
        pipeline
            .ownStack()
            .worker(Shared.broker(), spec)
            .withVariable("DB_URL", pipeline.database().url(pipeline.name())));
    var cli = new Cli(folder).env("ROWSYNC_CONNECT_URL", pipeline.worker().url());
    String source = cli.write(pipeline.source().with("connection.url", "${env:DB_URL}"));
    String sink = cli.write(gathering(pipeline));
    // A worker knows its plugins by their short names too.
    String foreign =
        cli.write(gathering(pipeline).named("foreign").with("key.converter", "DocumentConverter"));

    assertCouldNotLook(cli.run("deploy", "--dry-run", source, sink), "DB_URL is not set");
    cli.env("DB_URL", pipeline.database().url(pipeline.name()));
    assertCouldNotLook(cli.run("deploy", "--dry-run", source, foreign), "key.converter");
    try (var silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      cli.env("DB_URL", "jdbc:mariadb://127.0.0.1:" + silent.getLocalPort() + "/shop");
      assertCouldNotLook(cli.run("deploy", source, sink), "cannot read the database");
    }
    assertThat(pipeline.connect().config(pipeline.source().name())).isPresent();
  }

  private static void assertCouldNotLook(Cli.Result result, String reason) {
    assertThat(result.succeeded()).contains("-source: ");
    assertThat(result.err()).hasLineCount(1).startsWith("Could not look").contains(reason);
  }

  private static ConnectorConfig gathering(Pipeline pipeline) {
    return pipeline.sink().with("index", pipeline.index("all"));
  }

  private static ConnectorConfig queries(Pipeline pipeline, String a, String b) {
    return pipeline
        .source()
        .without("table.include.list")
        .with("documents", "a,b")
        .with("documents.a.query", a)
        .with("documents.b.query", b);
  }

  private static String rows(int count, String format) {
    return IntStream.range(0, count).mapToObj(format::formatted).collect(joining(","));
  }

  private String collision(ConnectorConfig... connectors) {
    Cli.Result result = run("preview", connectors);
    assertThat(result.exitCode()).as("%s", result).isOne();
    return result.err();
  }

  private void assertNoCollision(ConnectorConfig... connectors) {
    assertThat(run("preview", connectors).succeeded()).contains("Documents of");
  }

  private Cli.Result run(String command, ConnectorConfig... connectors) {
    var cli = new Cli(folder);
    var arguments = new ArrayList<>(List.of(command.split(" ")));
    Stream.of(connectors).map(cli::write).forEach(arguments::add);
    return cli.run(arguments.toArray(String[]::new));
  }
}
