package io.rowsync.e2e.verify;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowsync.e2e.fixture.Cli;
import io.rowsync.e2e.fixture.Pipeline;
import io.rowsync.e2e.fixture.Shop;
import io.rowsync.e2e.sink.FaultProxy;
import io.rowsync.stack.Sql;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code rowsync verify} beside running connectors. */
class VerifyRunningIT {
  private static final String JSON_CONVERTER = "org.apache.kafka.connect.json.JsonConverter";

  @TempDir Path folder;

  @Test
  void findsAndRepairsEditsByHandAndTheSourceWritesOn(Pipeline pipeline) {
    Sql sql = pipeline.sql();
    sql.execute(Shop.ITEMS + "INSERT INTO item (id, name) VALUES (3, 'vase')");
    var checker = new Checker(pipeline, folder);
    // However slow the test is, the index still knows the versions of its deletes.
    checker.sink = checker.sink.with("index.settings", "{\"gc_deletes\": \"1h\"}");
    pipeline.start(checker.source, checker.sink);
    pipeline.awaitCount("item", 3);
    checker.delete("1");
    checker.delete("2");
    checker.put("3", pipeline.documents("item").get("3").toString().replace("vase", "urn"));
    checker.put("999", "{\"name\": \"ghost\"}");
    sql.execute("UPDATE item SET name = 'healed' WHERE id = 1");
    pipeline.await().until(() -> "healed".equals(checker.values("name").get("1")));

    String[] drift = {"missing 2", "stale 3 in name", "extra 999"};
    assertThat(checker.findings(1, "--wait", "1")).containsExactlyInAnyOrder(drift);
    assertThat(checker.values("name")).isEqualTo(Map.of("1", "healed", "3", "urn", "999", "ghost"));
    assertThat(checker.findings(0, "--repair")).containsExactlyInAnyOrder(drift);
    assertThat(checker.values("name")).isEqualTo(Map.of("1", "healed", "2", "lamp", "3", "vase"));

    sql.execute("UPDATE item SET name = 'next'; INSERT INTO item (id, name) VALUES (999, 'real')");
    var later = Map.of("1", "next", "2", "next", "3", "next", "999", "real");
    pipeline.await().untilAsserted(() -> assertThat(checker.values("name")).isEqualTo(later));
  }

  @Test
  void agreesWithTransformsAndSchemalessConverters(Pipeline pipeline) {
    pipeline
        .sql()
        .execute(
            """
            CREATE TABLE thing (id INT PRIMARY KEY, secret TEXT, price DECIMAL(20,4), ratio FLOAT,
              made DATETIME(6), extra JSON, photo BLOB, name VARCHAR(20), cost DECIMAL(5,2));
            INSERT INTO thing VALUES
              (1, 'x', 1234567890123456.7891, 1.1, '2025-02-03 04:05:06.789123',
               '{"b": [1, 2.50], "a": null}', 'abc', 'käse "😀"', 1.50),
              (2, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL)
            """);
    var checker = new Checker(pipeline, folder);
    var schemaless =
        Map.of("value.converter", JSON_CONVERTER, "value.converter.schemas.enable", "false");
    checker.source =
        checker
            .source
            .with(schemaless)
            .with("transforms", "hide,dates")
            .with("transforms.hide.type", "org.apache.kafka.connect.transforms.ReplaceField$Value")
            .with("transforms.hide.exclude", "secret")
            .with("transforms.dates.type", "io.rowsync.transforms.FormatDates")
            .with("transforms.dates.format", "yyyy/MM/dd");
    checker.sink =
        checker
            .sink
            .with(schemaless)
            .with("transforms", "route,rename")
            .with("transforms.route.type", "org.apache.kafka.connect.transforms.RegexRouter")
            .with("transforms.route.regex", "(.*)thing")
            .with("transforms.route.replacement", "$1item")
            .with(
                "transforms.rename.type", "org.apache.kafka.connect.transforms.ReplaceField$Value")
            .with("transforms.rename.renames", "cost:paid")
            .with("transforms.rename.predicate", "gone")
            .with("transforms.rename.negate", "true")
            .with("predicates", "gone")
            .with(
                "predicates.gone.type",
                "org.apache.kafka.connect.transforms.predicates.RecordIsTombstone");
    pipeline.start(checker.source, checker.sink);
    pipeline.awaitCount("item", 2);
    checker.put("3", "{}");

    assertThat(checker.values("made")).containsEntry("1", "2025/02/03");
    assertThat(checker.findings(1)).containsExactly("extra 3");
  }

  @Test
  void takesNeitherLagNorHotRowsForDrift(Pipeline pipeline) throws IOException {
    Sql sql = pipeline.sql();
    sql.execute(Shop.ITEMS + "INSERT INTO item (id, name) VALUES (3, 'vase')");
    var checker = new Checker(pipeline, folder);
    var released = new CountDownLatch(1);
    try (var proxy = new FaultProxy(pipeline.elasticsearch().url())) {
      pipeline.start(checker.source, checker.sink.with("connection.url", proxy.url()));
      pipeline.awaitCount("item", 3);
      proxy.inject(
          bulk -> {
            released.await();
            return bulk.forward();
          });
      sql.execute(
          """
          UPDATE item SET name = 'late' WHERE id IN (1, 2);
          DELETE FROM item WHERE id = 3;
          INSERT INTO item (id, name) VALUES (4, 'new')
          """);
      try (Cli.Running verify = checker.cli.start(checker.arguments("--wait", "300"))) {
        verify.awaitOutput("4 documents to look at again");
        released.countDown();
        pipeline
            .await()
            .pollInterval(Duration.ofMillis(5))
            .until(
                () -> {
                  sql.execute("UPDATE item SET name = RAND() WHERE id = 1");
                  return !verify.process().isAlive();
                });
        Cli.Result result = verify.awaitExit();
        assertThat(result.succeeded()).isEmpty();
        assertThat(result.err()).contains("3 compared, no drift");
      }
    }
  }
}
