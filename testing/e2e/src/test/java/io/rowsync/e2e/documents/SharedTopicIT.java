package io.rowsync.e2e.documents;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.rowsync.connect.ConnectorConfig;
import io.rowsync.connect.Json;
import io.rowsync.e2e.fixture.InEachMode;
import io.rowsync.e2e.fixture.OnEachDatabase;
import io.rowsync.e2e.fixture.Pipeline;
import io.rowsync.e2e.fixture.Shop;
import io.rowsync.stack.Sql;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.awaitility.Awaitility;

/** Two documents that go to one topic. */
class SharedTopicIT {
  private static final String SHARDS =
      """
      CREATE TABLE o_0 (id INT PRIMARY KEY);
      CREATE TABLE o_1 (id INT PRIMARY KEY);
      INSERT INTO o_1 VALUES (2900);
      """;
  private static final String FLIP = "UPDATE t SET status = 3 - status";

  @OnEachDatabase
  void validationRefusesAnIdThatBothGiveAndTakesItsOwnAdvice(Pipeline pipeline) {
    pipeline.sql().execute(SHARDS + "INSERT INTO o_0 SELECT n FROM " + Shop.numbers(3000));
    String first = "SELECT id FROM o_0";

    for (String second :
        new String[] {"SELECT id FROM o_1", "SELECT id AS _id FROM o_1 UNION SELECT -1"}) {
      Map<String, String> errors = pipeline.connect().validate(source(pipeline, first, second));
      assertThat(errors).containsOnlyKeys("documents");
      assertThat(errors.get("documents"))
          .contains("a and b", "the id 2900", "CONCAT('b_', id) AS _id");
    }
    assertThat(
            pipeline
                .connect()
                .validate(source(pipeline, first, "SELECT id, CONCAT('b_', id) AS _id FROM o_1")))
        .isEmpty();
  }

  @OnEachDatabase
  void anIdThatBothComeToGiveFailsTheTask(Pipeline pipeline) {
    pipeline.sql().execute(SHARDS);
    ConnectorConfig source =
        source(pipeline, "SELECT id FROM o_0", "SELECT id FROM o_1").with("error.grace.ms", "500");
    pipeline.start(source);
    pipeline.await().until(() -> pipeline.written("both") == 1);

    pipeline.sql().execute("INSERT INTO o_0 VALUES (2900)");

    assertThat(
            Awaitility.await()
                .atMost(Duration.ofMinutes(2))
                .until(() -> pipeline.connect().failure(source.name()), Optional::isPresent)
                .get())
        .contains("both give the id 2900", "AS _id");
    assertThat(pipeline.written("both")).isOne();
  }

  @InEachMode
  void rowsThatMoveBetweenThemAndBackAreNoCollisionAndEndUpPresent(Pipeline pipeline)
      throws Exception {
    pipeline
        .sql()
        .execute(
            """
            CREATE TABLE t (id INT PRIMARY KEY, status INT,
              updated_at TIMESTAMP(6) NOT NULL DEFAULT NOW(6) ON UPDATE NOW(6), KEY (updated_at));
            INSERT INTO t (id, status) SELECT n, 1 + MOD(n, 2) FROM %s"""
                .formatted(Shop.numbers(20)));
    ConnectorConfig source =
        source(
                pipeline,
                "SELECT status FROM t WHERE status = 1",
                "SELECT status FROM t WHERE status = 2")
            .with("error.grace.ms", "0");
    pipeline.start(pipeline.sink());
    var stop = new AtomicBoolean();
    var flips =
        CompletableFuture.runAsync(
            () -> {
              try (Sql session = pipeline.database().connect(pipeline.name())) {
                while (!stop.get()) {
                  session.execute(FLIP);
                }
              }
            });
    try {
      for (int i = 0; i < 5; i++) {
        assertThat(pipeline.connect().validate(source)).isEmpty();
      }
      pipeline.start(source);
      pipeline.await().until(() -> pipeline.written("both") > 200);
    } finally {
      stop.set(true);
    }
    flips.get();

    awaitEveryRow(pipeline);
    pipeline.sql().execute(FLIP);
    awaitEveryRow(pipeline);
    pipeline.sql().execute(FLIP);
    awaitEveryRow(pipeline);
  }

  private static void awaitEveryRow(Pipeline pipeline) {
    Map<String, JsonNode> rows = new TreeMap<>();
    pipeline
        .sql()
        .query("SELECT id, status FROM t")
        .forEach(
            row -> rows.put(row.get("id"), Json.parse("{\"status\": " + row.get("status") + "}")));
    assertThat(rows).hasSize(20);
    pipeline.awaitDocuments("both", rows);
  }

  private static ConnectorConfig source(Pipeline pipeline, String a, String b) {
    return Items.source(
        pipeline, "a.query = %s\na.topic = both\nb.query = %s\nb.topic = both".formatted(a, b));
  }
}
