package io.rowsync.e2e.verify;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowsync.connect.ConnectClient;
import io.rowsync.e2e.fixture.Cli;
import io.rowsync.e2e.fixture.Metric;
import io.rowsync.e2e.fixture.OnEachDatabase;
import io.rowsync.e2e.fixture.Pipeline;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExplainIT {
  private static final String TABLES =
      """
      CREATE TABLE item (id INT PRIMARY KEY, code VARCHAR(9), size VARCHAR(9), active INT,
        u TIMESTAMP(6) NOT NULL DEFAULT NOW(6) ON UPDATE NOW(6), KEY (u));
      CREATE TABLE tag (id INT PRIMARY KEY, item_id INT, label VARCHAR(9));
      INSERT INTO item (id, code, size, active)
        VALUES (1, 'a', '1', 1), (2, 'b', '2', 1), (3, 'c', '3', 1), (4, 'd', '4', 0);
      INSERT INTO tag VALUES (1, 1, 'steel')""";

  @TempDir Path folder;

  @Test
  void namesWhatHoldsADocumentUp(Pipeline pipeline) {
    pipeline.sql().execute(TABLES);
    var checker = new Checker(pipeline, folder);
    checker.define(Map.of("item", "SELECT size FROM item WHERE active = 1"));
    checker.source =
        checker
            .source
            .with("documents.item.nested", "tags")
            .with("documents.item.nested.tags.query", "SELECT label FROM tag WHERE item_id = :id")
            .with("sweep.schedule", "0 0 1 1 *");
    checker.sink =
        checker.sink.with("index.mappings", "{\"properties\": {\"size\": {\"type\": \"long\"}}}");
    pipeline.start(checker.source, checker.sink);
    pipeline.awaitCount("item", 3);
    String[] connect = {"--connect", pipeline.worker().url()};

    pipeline
        .sql()
        .execute("UPDATE tag SET label = 'iron'; UPDATE item SET size = 'XL' WHERE id = 2");
    pipeline.await().until(() -> refused(pipeline) == 1);
    assertThat(explain(checker, 1, "2")).contains("is stale.", "It was refused", "[size]");
    pipeline
        .await()
        .untilAsserted(
            () ->
                assertThat(explain(checker, 1, "1", connect))
                    .contains(
                        "Document 1 of " + checker.index + " is stale.", "waiting for the sweep")
                    .containsPattern("tags\\[0]\\.label +\"iron\" +\"steel\"")
                    .containsPattern("- deletes from \\S+tag\n")
                    .containsPattern("- updates of \\S+tag\n"));

    String sink = checker.sink.name();
    pipeline.connect().request("PUT", ConnectClient.path(sink) + "/pause", null);
    pipeline
        .await()
        .until(
            () -> pipeline.connect().status(sink).at("/tasks/0/state").asText().equals("PAUSED"));
    pipeline.sql().execute("UPDATE item SET active = 1 WHERE id = 4");
    checker.source =
        checker.source.with("documents.item.query", "SELECT size, code FROM item WHERE active = 1");
    pipeline
        .await()
        .untilAsserted(
            () ->
                assertThat(explain(checker, 1, "4", connect))
                    .contains("is missing.", sink + " is paused.", "yet to index 1 record of")
                    .contains("runs with another documents.item.query")
                    .doesNotContain("sweep"));
  }

  @OnEachDatabase
  void tellsAFilteredRowFromADeletedOne(Pipeline pipeline) {
    pipeline.sql().execute(TABLES);
    var checker = new Checker(pipeline, folder);
    checker.define(Map.of("item", "SELECT size FROM item WHERE active = 1"));
    checker.put("9?version_type=external&version=1700000000000000", "{\"size\": \"9\"}");

    assertThat(explain(checker, 0, "4"))
        .contains("is absent, as it should be.", "filtered out by the query's WHERE");
    assertThat(explain(checker, 1, "9"))
        .contains(
            "should be gone.", "has no row 9", "as of 2023-11-14T22:13:20Z", "- deletes from ")
        .contains("give --connect");
  }

  @Test
  void findsTheRowOfAnIdThatIsNotItsKey(Pipeline pipeline) {
    pipeline.sql().execute(TABLES + "; UPDATE item SET code = 'c' WHERE id = 4");
    var checker = new Checker(pipeline, folder);
    checker.define(
        Map.of(
            "item",
            "SELECT code AS _id, size FROM item WHERE active = 1",
            "old",
            "SELECT code AS _id, size FROM item WHERE active = 0"));
    checker.put("a", "{\"size\": \"1\"}");
    checker.put("b", "{\"size\": \"0\"}");

    assertThat(explain(checker, 0, "a")).contains("is up to date.", "Row 1 of item");
    assertThat(explain(checker, 1, "b")).contains("another program");
    assertThat(explain(checker, 1, "c"))
        .contains("Row 3 of item", "Row 4 of old", "overwrite each other");
    assertThat(explain(checker, 0, "2")).contains("Row 2 of item has the id b.");
    assertThat(checker.cli.run("explain", ".", "itme", "1").failed(2)).contains("item");
    assertThat(checker.cli.run("explain", ".", "1").failed(2)).contains("an id");
  }

  @Test
  void verifyIgnoresNamedFieldsAndNeedsNoKafka(Pipeline pipeline) {
    pipeline.sql().execute(TABLES);
    var checker = new Checker(pipeline, folder);
    checker.define(Map.of("item", "SELECT size, code FROM item WHERE id < 3"));
    checker.source =
        checker
            .source
            .with("documents.item.nested", "tags")
            .with(
                "documents.item.nested.tags.query", "SELECT id, label FROM tag WHERE item_id = :id")
            .without("kafka.bootstrap.servers")
            .with("kafka.sasl.jaas.config", "${env:ONLY_ON_THE_CLUSTER}");
    checker.sink = checker.sink.with("schema.ignore", "true");
    checker.put(
        "1", "{\"@timestamp\": 1, \"size\": \"1\", \"tags\": [{\"id\": 1, \"label\": \"other\"}]}");
    checker.put("2", "{\"@timestamp\": 1, \"size\": \"0\", \"code\": \"x\", \"tags\": []}");

    assertThat(checker.findings(1, "--ignore", "@timestamp,code", "--ignore", "tags.label"))
        .containsExactly("stale 2 in size");
  }

  private static long refused(Pipeline pipeline) {
    String bean = "io.rowsync:type=sink,connector=" + pipeline.name() + "-sink,task=0";
    return new Metric(pipeline, bean, "documents-refused").read();
  }

  private static String explain(Checker checker, int exitCode, String id, String... options) {
    Stream.of(checker.source, checker.sink).forEach(checker.cli::write);
    Cli.Result result =
        checker.cli.run(
            Stream.concat(Stream.of("explain", ".", "item", id), Stream.of(options))
                .toArray(String[]::new));
    assertThat(result.exitCode()).as("%s", result).isEqualTo(exitCode);

    return result.out();
  }
}
