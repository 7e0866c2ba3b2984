package io.rowsync.e2e.changes;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.rowsync.connect.ConnectorConfig;
import io.rowsync.connect.Json;
import io.rowsync.e2e.fixture.Metric;
import io.rowsync.e2e.fixture.Pipeline;
import io.rowsync.stack.Sql;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.awaitility.Awaitility;

/** Watches and steers a pipeline's source connector. */
record Source(Pipeline pipeline) {
  static final String STAMP =
      "u TIMESTAMP(6) NOT NULL DEFAULT CURRENT_TIMESTAMP(6) ON UPDATE CURRENT_TIMESTAMP(6), KEY (u)";

  String name() {
    return pipeline.name() + "-source";
  }

  /** Inserts rows (1, 0) to (count, 0) into a table's id and v. */
  void fill(String table, int count) {
    String digits =
        IntStream.range(0, 1000)
            .mapToObj(n -> "SELECT " + n + " n")
            .collect(joining(" UNION ALL "));
    pipeline
        .sql()
        .execute(
            "INSERT INTO %s (id, v) SELECT a.n * 1000 + b.n + 1, 0 FROM (%s) a, (%s) b WHERE a.n * 1000 + b.n < %d AND a.n <= %d ORDER BY 1"
                .formatted(table, digits, digits, count, count / 1000));
  }

  /** Waits until the index has each row's v under its id, and nothing else. */
  void awaitEqual(String... tables) {
    for (String table : tables) {
      Map<String, String> expected = new TreeMap<>();
      pipeline
          .sql()
          .query("SELECT id, v FROM " + table)
          .forEach(row -> expected.put(row.get("id"), String.valueOf(row.get("v"))));
      pipeline
          .await()
          .alias(table)
          .untilAsserted(() -> assertThat(values(table)).isEqualTo(expected));
    }
  }

  Map<String, String> values(String table) {
    Map<String, String> values = new TreeMap<>();
    pipeline
        .documents(table)
        .forEach((id, document) -> values.put(id, document.path("v").asText()));
    return values;
  }

  void awaitValue(String table, String id, int value) {
    pipeline
        .await()
        .untilAsserted(
            () ->
                assertThat(
                        pipeline
                            .search()
                            .document(pipeline.index(table), id)
                            .map(document -> document.path("v").asInt()))
                    .contains(value));
  }

  long written(String table) {
    return pipeline.topics().written(pipeline.topic(table));
  }

  /** -1 while the task has no metrics. */
  long metric(String document, String attribute) {
    return Metric.ofDocument(pipeline, document, attribute).read();
  }

  void awaitMetric(String document, String attribute, long expected) {
    pipeline
        .await()
        .untilAsserted(
            () -> assertThat(metric(document, attribute)).as(attribute).isEqualTo(expected));
  }

  /** Returns once a sweep has ended after this call. */
  void awaitSweep(String document) {
    Metric.ofDocument(pipeline, document, "last-sweep-age-ms").awaitRenewal();
  }

  void stop() {
    pipeline.connect().request("PUT", "/connectors/" + name() + "/stop", null);
    pipeline
        .await()
        .until(
            () ->
                pipeline
                        .connect()
                        .status(name())
                        .path("connector")
                        .path("state")
                        .asText()
                        .equals("STOPPED")
                    && pipeline.connect().status(name()).path("tasks").isEmpty());
  }

  void resume() {
    pipeline.connect().request("PUT", "/connectors/" + name() + "/resume", null);
    pipeline.connect().awaitRunning(name());
  }

  /** The stored offset of a document; a missing node if there is none. */
  JsonNode offset(String document) {
    for (JsonNode entry : pipeline.connect().offsets(name())) {
      if (entry.path("partition").path("document").asText().equals(document)) {
        return entry.path("offset");
      }
    }
    return Json.MAPPER.missingNode();
  }

  /** Replaces a document's offset, while the connector is stopped. */
  void patchOffset(String document, JsonNode offset) {
    var entry = Map.of("partition", Map.of("document", document), "offset", offset);
    pipeline
        .connect()
        .request("PATCH", "/connectors/" + name() + "/offsets", Map.of("offsets", List.of(entry)));
  }

  /** Waits until the document's status gives a cause with this text. */
  void awaitTrouble(String document, String text) {
    pipeline
        .await()
        .untilAsserted(
            () -> assertThat(offset(document).path("status.trouble").asText()).contains(text));
  }

  String awaitFailure() {
    return Awaitility.await()
        .atMost(Duration.ofMinutes(2))
        .until(() -> pipeline.connect().failure(name()), Optional::isPresent)
        .get();
  }

  /** The source as a new user who has only these privileges, such as "SELECT ON db.*". */
  ConnectorConfig asUserWith(String... privileges) {
    Sql sql = pipeline.sql();
    sql.execute(
        pipeline.engine().isLikeMySql()
            ? "CREATE USER IF NOT EXISTS " + account() + " IDENTIFIED BY 'secret'"
            : "CREATE USER " + account() + " PASSWORD 'secret'");
    for (String privilege : privileges) {
      sql.execute("GRANT " + privilege + " TO " + account());
    }
    return pipeline.source().with("connection.user", user()).with("connection.password", "secret");
  }

  String account() {
    return pipeline.engine().isLikeMySql() ? "'" + user() + "'@'localhost'" : user();
  }

  String user() {
    return pipeline.name().substring(0, pipeline.name().indexOf('_'));
  }
}
