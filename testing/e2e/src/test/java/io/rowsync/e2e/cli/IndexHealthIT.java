package io.rowsync.e2e.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.rowsync.connect.ConnectorConfig;
import io.rowsync.connect.Json;
import io.rowsync.e2e.fixture.Cli;
import io.rowsync.e2e.fixture.InEachMode;
import io.rowsync.e2e.fixture.Pipeline;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** From the database to the index, as the commands tell of it. */
class IndexHealthIT {
  private static final String ITEMS =
      """
      CREATE TABLE item (id INT PRIMARY KEY, state INT, code VARCHAR(9), cost INT);
      INSERT INTO item VALUES (1, 1, '1', 3), (2, 1, '2', 4), (3, 2, '3', 5)
      """;
  private static final String DEARER = "{\"range\":{\"cost\":{\"gt\":3.5,\"lt\":4}}}";

  @TempDir Path folder;

  @InEachMode
  void rowsThatMoveBetweenTopicsAndConnectorsStay(Pipeline pipeline) {
    pipeline.sql().execute("CREATE TABLE item (id INT PRIMARY KEY, state INT)");
    IntStream.range(0, 20)
        .forEach(id -> pipeline.sql().execute("INSERT INTO item VALUES (" + id + ", 1)"));
    pipeline.start(
        withState(pipeline, 1).named(pipeline.name() + "-other"),
        withState(pipeline, 2),
        pipeline.sink().with("index", pipeline.index("item")));

    for (int state : List.of(1, 2, 1, 2)) {
      pipeline.sql().execute("UPDATE item SET state = " + state);
      Map<String, JsonNode> expected = new TreeMap<>();
      IntStream.range(0, 20)
          .forEach(
              id ->
                  expected.put(
                      "" + id, Json.parse("{\"id\":%d,\"state\":%d}".formatted(id, state))));
      pipeline.awaitDocuments("item", expected);
    }
    // Every move has now left its old topic too.
    pipeline.await().until(() -> holdsOnlyDeletes(pipeline, "state1"));
    pipeline.sql().execute("DELETE FROM item WHERE id = 0");
    pipeline.awaitCount("item", 19);
  }

  @Test
  void everyRunFailsWhileADocumentIsRefusedOrTwoRowsShareAnId(Pipeline pipeline) {
    pipeline
        .sql()
        .execute(
            ITEMS
                + "; UPDATE item SET code = 'A1' WHERE id = 2; CREATE TABLE more (id INT PRIMARY KEY); INSERT INTO more VALUES (4)");
    Cli cli = new Cli(folder);
    cli.write(pipeline.source());
    cli.write(
        pipeline
            .sink()
            .with("index", pipeline.index("item"))
            .with("index.mappings", "{\"properties\":{\"code\":{\"type\":\"integer\"}}}"));
    assertThat(cli.run("run", ".", "--once").failed(1)).contains("incomplete");

    pipeline.sql().execute("INSERT INTO more VALUES (3)");
    Cli.Result second = cli.run("run", ".", "--once");
    assertThat(second.failed(1)).contains("incomplete");
    assertThat(second.err())
        .contains(
            "Document '2' is set aside",
            "[code]",
            "The id '3' is given by row 3 of " + pipeline.topic("item"));

    pipeline
        .sql()
        .execute("UPDATE item SET code = '2' WHERE id = 2; DELETE FROM more WHERE id = 3");
    assertThat(cli.run("run", ".", "--once").succeeded()).contains("Caught up: 4 documents.");
    assertThat(pipeline.documents("item")).containsOnlyKeys("1", "2", "3", "4");
    assertThat(pipeline.documents("item").get("3").path("cost").asInt()).isEqualTo(5);
  }

  @Test
  void aRunReindexesAfterAChangeOfType(Pipeline pipeline) {
    pipeline.sql().execute(ITEMS);
    Cli cli = new Cli(folder);
    cli.write(pipeline.source());
    cli.write(pipeline.sink());
    cli.run("run", ".", "--once").succeeded();

    pipeline
        .sql()
        .execute(
            "ALTER TABLE item MODIFY cost DECIMAL(6, 2); UPDATE item SET cost = 3.75 WHERE id = 1");
    assertThat(cli.run("verify", ".", "--wait", "0").out())
        .contains("mapping\t" + pipeline.index("item") + "\tcost\t");
    assertThat(cli.run("run", ".", "--once").succeeded())
        .contains("Reindexing it.", "Caught up: 3 documents.");
    assertThat(pipeline.search().search(pipeline.index("item"), DEARER)).containsOnlyKeys("1");
    cli.run("verify", ".").succeeded();

    try (Cli.Running run = cli.start("run", ".")) {
      run.awaitOutput("Following changes.");
      // The topic's older records do not fit the new type at all.
      pipeline.sql().execute("ALTER TABLE item MODIFY code INT");
      run.awaitOutput("is now an alias");
      assertThat(pipeline.search().mapping(pipeline.index("item")).at("/code/type").asText())
          .isEqualTo("long");
      pipeline.await().untilAsserted(() -> assertThat(cli.run("status").exitCode()).isZero());
      assertThat(pipeline.documents("item").get("2").path("code").isNumber()).isTrue();
    }
  }

  @Test
  void aRunReindexesAlsoWhenTheNewTypeSetsEveryDocumentAside(Pipeline pipeline) {
    int rows = 120_000;
    pipeline
        .sql()
        .execute(
            "CREATE TABLE item (id INT PRIMARY KEY, code VARCHAR(9)); INSERT INTO item SELECT seq, seq FROM seq_1_to_"
                + rows);
    Cli cli = new Cli(folder);
    cli.write(pipeline.source());
    cli.write(pipeline.sink());
    cli.run("run", ".", "--once").succeeded();

    pipeline.sql().execute("ALTER TABLE item MODIFY code INT");

    assertThat(cli.run("run", ".", "--once").succeeded())
        .contains("Reindexing it.", "Caught up: 120,000 documents.");
    assertThat(
            pipeline.search().search(pipeline.index("item"), "{\"range\":{\"code\":{\"lt\":3}}}"))
        .containsOnlyKeys("1", "2");
    assertThat(pipeline.search().count(pipeline.index("item"))).isEqualTo(rows);
  }

  @Test
  void deployReindexesAChangedQueryAndStatusCountsTheDocuments(Pipeline pipeline) {
    pipeline.useOwnWorker(spec -> spec);
    pipeline.sql().execute(ITEMS);
    Cli cli = new Cli(folder).env("ROWSYNC_CONNECT_URL", pipeline.worker().url());
    ConnectorConfig source =
        pipeline.source().without("table.include.list").with("documents", "item");
    cli.write(source.with("documents.item.query", "SELECT id, cost FROM item"));
    cli.write(pipeline.sink());
    cli.run("deploy", ".").succeeded();
    pipeline.awaitCount("item", 3);

    cli.write(source.with("documents.item.query", "SELECT id, cost + 0.75 AS cost FROM item"));
    assertThat(cli.run("deploy", ".").succeeded()).contains("Reindexing it.");
    String index = pipeline.index("item");
    pipeline
        .await()
        .untilAsserted(
            () -> assertThat(pipeline.search().search(index, DEARER)).containsOnlyKeys("1"));
    pipeline
        .await()
        .untilAsserted(() -> assertThat(cli.run("status").succeeded()).contains("following"));

    pipeline.search().http().put("/" + index + "/_doc/stranger", "{}");
    awaitStatus(pipeline, cli, "It holds 4 documents, 1 more than the 3 that were sent.");
    pipeline.search().http().delete("/" + index + "/_doc/1");
    pipeline.search().http().delete("/" + index + "/_doc/2");
    awaitStatus(pipeline, cli, "It holds 2 documents, 1 fewer than the 3 that were sent.");
    assertThat(pipeline.documents("item")).containsOnlyKeys("3", "stranger");
  }

  @Test
  void aDroppedTableShowsUntilItIsExcluded(Pipeline pipeline) {
    pipeline
        .sql()
        .execute(ITEMS + "; CREATE TABLE old (id INT PRIMARY KEY); INSERT INTO old VALUES (1)");
    ConnectorConfig source =
        pipeline.source().with("table.poll.interval.ms", "500").with("error.grace.ms", "600000");
    pipeline.start(source, pipeline.sink());
    Cli cli = new Cli(folder).env("ROWSYNC_CONNECT_URL", pipeline.worker().url());
    String row = "(?s).*" + source.name() + " +old +%s +1 .*";
    pipeline.await().until(() -> cli.run("status").out().matches(row.formatted("following")));

    pipeline.sql().execute("DROP TABLE old");
    pipeline.await().until(() -> cli.run("status").out().matches(row.formatted("dropped")));

    pipeline.connect().update(source.with("table.exclude.list", "old"));
    pipeline.await().until(() -> !cli.run("status").out().matches(row.formatted("\\w+")));
  }

  private static void awaitStatus(Pipeline pipeline, Cli cli, String text) {
    pipeline
        .await()
        .untilAsserted(
            () -> {
              Cli.Result status = cli.run("status");
              assertThat(status.out()).contains("incomplete", text);
              assertThat(status.exitCode()).isOne();
            });
  }

  private static boolean holdsOnlyDeletes(Pipeline pipeline, String document) {
    Map<ByteBuffer, Boolean> isDeleted = new HashMap<>();
    pipeline
        .topics()
        .read(pipeline.topic(document))
        .forEach(record -> isDeleted.put(ByteBuffer.wrap(record.key()), record.value() == null));
    return !isDeleted.containsValue(false);
  }

  private static ConnectorConfig withState(Pipeline pipeline, int state) {
    String name = "state" + state;
    return pipeline
        .source()
        .without("table.include.list")
        .with("documents", name)
        .with("documents." + name + ".query", "SELECT id, state FROM item WHERE state = " + state);
  }
}
