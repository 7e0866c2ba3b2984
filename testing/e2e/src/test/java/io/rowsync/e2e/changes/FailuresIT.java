package io.rowsync.e2e.changes;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowsync.connect.ConnectorConfig;
import io.rowsync.e2e.fixture.InEachMode;
import io.rowsync.e2e.fixture.OnEachDatabase;
import io.rowsync.e2e.fixture.OnPostgres;
import io.rowsync.e2e.fixture.Pipeline;
import io.rowsync.e2e.fixture.Shared;
import io.rowsync.stack.Database;
import io.rowsync.stack.WorkerSpec;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;

/** Passing faults heal, lasting ones fail the task, and neither deletes anything. */
class FailuresIT {
  private static final String TABLE =
      "CREATE TABLE t (id INT PRIMARY KEY, v INT, "
          + Source.STAMP
          + "); INSERT INTO t (id, v) VALUES (1,0),(2,0)";

  @OnEachDatabase
  void aTableThatIsAwayForAWhileDeletesNothingAndHeals(Pipeline pipeline) {
    Source source = new Source(pipeline);
    pipeline.sql().execute(TABLE);
    pipeline.start(
        pipeline.source().with("table.include.list", "t").with("error.grace.ms", "100000"),
        pipeline.sink());
    source.awaitEqual("t");

    pipeline.sql().execute("RENAME TABLE t TO away; UPDATE away SET v=1 WHERE id=1");
    source.awaitMetric("t", "failing", 1);
    pipeline.await().until(() -> source.metric("t", "last-poll-age-ms") > 4000);
    assertThat(source.written("t")).isEqualTo(2);
    pipeline.sql().execute("RENAME TABLE away TO t");

    source.awaitEqual("t");
    source.awaitMetric("t", "failing", 0);
  }

  @InEachMode
  void aDroppedTableFailsTheTaskWithItsName(Pipeline pipeline) {
    Source source = new Source(pipeline);
    pipeline.sql().execute(TABLE);
    pipeline.start(
        pipeline.source().with("table.include.list", "t").with("error.grace.ms", "1000"));
    pipeline.await().until(() -> source.written("t") == 2);

    pipeline.sql().execute("DROP TABLE t");

    assertThat(source.awaitFailure())
        .containsPattern("(" + pipeline.name() + "|public)\\.t.* does(n't| not) exist");
    assertThat(source.written("t")).isEqualTo(2);
  }

  @OnEachDatabase
  void aRevokedGrantFailsTheTaskEvenUnderAPattern(Pipeline pipeline) {
    Source source = new Source(pipeline);
    pipeline.sql().execute(TABLE + "; CREATE TABLE other (id INT PRIMARY KEY)");
    String select = "SELECT ON t";
    pipeline.start(
        source
            .asUserWith(select, "SELECT ON other")
            .with(
                Map.of(
                    "capture", "poll", "error.grace.ms", "2000", "table.poll.interval.ms", "300")));
    pipeline.await().until(() -> source.written("t") == 2);

    pipeline.sql().execute("REVOKE " + select + " FROM " + source.account());

    assertThat(source.awaitFailure()).contains("denied", "GRANT SELECT");
    assertThat(source.written("t")).isEqualTo(2);
  }

  @OnPostgres
  void aTableWithoutAGrantIsRefusedOrIfItComesLaterHoldsUpNoOther(Pipeline pipeline) {
    Source source = new Source(pipeline);
    pipeline.sql().execute(TABLE);
    ConnectorConfig config =
        source
            .asUserWith("SELECT ON t")
            .with("table.poll.interval.ms", "300")
            .with("error.grace.ms", "0");
    pipeline.start(config);

    pipeline
        .sql()
        .execute(
            "CREATE TABLE closed (id INT PRIMARY KEY); CREATE TABLE later (id INT PRIMARY KEY);"
                + "INSERT INTO later VALUES (1); GRANT SELECT ON later TO "
                + source.account());

    pipeline.await().until(() -> source.written("later") == 1);
    source.awaitTrouble("closed", "GRANT SELECT");
    assertThat(pipeline.connect().validate(config).get("table.include.list"))
        .contains("public.closed", "GRANT SELECT");

    pipeline
        .sql()
        .execute("INSERT INTO closed VALUES (1); GRANT SELECT ON closed TO " + source.account());

    pipeline.await().until(() -> source.written("closed") == 1);
  }

  @OnEachDatabase
  void aFrozenThenRestartedDatabaseIsWaitedOutAndShowsInTheMetricsOfAnOldWorker(Pipeline pipeline) {
    Source source = new Source(pipeline);
    Database database = pipeline.use(pipeline.ownStack().database(pipeline.engine()));
    pipeline.use(Shared.worker(WorkerSpec.OLDEST_KAFKA));
    pipeline.sql().execute(TABLE);
    pipeline.start(
        pipeline.source().with("query.timeout.ms", "2000").with("error.grace.ms", "0"),
        pipeline.sink());
    source.awaitEqual("t");
    assertThat(source.metric("t", "first-load-rows")).isEqualTo(2);
    assertThat(source.metric("t", "documents-sent")).isEqualTo(2);

    database.freeze();
    source.awaitMetric("t", "failing", 1);
    assertThat(source.metric("t", "last-poll-age-ms")).isGreaterThan(2000);
    assertThat(source.metric("t", "lag-ms")).isPositive();
    database.thaw();
    pipeline.sql().execute("UPDATE t SET v=1 WHERE id=1");
    source.awaitValue("t", "1", 1);

    database.kill();
    database.start();
    try (var session = database.connect(pipeline.name())) {
      session.execute("UPDATE t SET v=2 WHERE id=1; DELETE FROM t WHERE id=2");
    }
    pipeline
        .await()
        .untilAsserted(() -> assertThat(source.values("t")).isEqualTo(Map.of("1", "2")));
    source.awaitMetric("t", "lag-ms", 0);
  }

  @Test
  void aQueryThatAlwaysTimesOutFailsTheTask(Pipeline pipeline) {
    pipeline.sql().execute(TABLE);
    pipeline.post(
        pipeline
            .source()
            .without("table.include.list")
            .with(
                Map.of(
                    "query.timeout.ms",
                    "1000",
                    "documents",
                    "t",
                    "documents.t.query",
                    "SELECT SLEEP(v + 5) AS slow FROM t")));

    assertThat(new Source(pipeline).awaitFailure()).contains("raise query.timeout.ms");
  }

  @Test
  void aTransformThatChangesTheTopicFailsTheTask(Pipeline pipeline) {
    String failure =
        failureUnder(
            pipeline,
            Map.of(
                "type",
                "org.apache.kafka.connect.transforms.RegexRouter",
                "regex",
                "(.*)",
                "replacement",
                "$1-moved"));
    assertThat(failure).contains("t-moved", "topic.prefix");
  }

  @Test
  void aTransformThatDropsTheEntryHeaderFailsTheTask(Pipeline pipeline) {
    String failure =
        failureUnder(
            pipeline,
            Map.of(
                "type",
                "org.apache.kafka.connect.transforms.DropHeaders",
                "headers",
                "rowsync.entry"));
    assertThat(failure).contains("without their rowsync.entry header");
  }

  @Test
  void aTransformThatDropsDeletesFailsTheTask(Pipeline pipeline) {
    String failure =
        failureUnder(
            pipeline,
            Map.of("type", "org.apache.kafka.connect.transforms.Filter", "predicate", "deletes"));
    assertThat(failure).contains("delete.enabled=false");
  }

  @Test
  void aTransformThatTurnsDeletesIntoDocumentsFailsTheTask(Pipeline pipeline) {
    String failure =
        failureUnder(
            pipeline,
            Map.of("type", "org.apache.kafka.connect.transforms.HoistField$Value", "field", "row"));
    assertThat(failure).contains("RecordIsTombstone");
  }

  private static String failureUnder(Pipeline pipeline, Map<String, String> transform) {
    Source source = new Source(pipeline);
    pipeline.sql().execute(TABLE);
    Map<String, String> settings =
        new HashMap<>(
            Map.of(
                "transforms",
                "x",
                "predicates",
                "deletes",
                "predicates.deletes.type",
                "org.apache.kafka.connect.transforms.predicates.RecordIsTombstone"));
    // With heartbeats, validation would refuse a filter before it could meet a delete.
    settings.put("heartbeat.topic", "");
    transform.forEach((key, value) -> settings.put("transforms.x." + key, value));
    pipeline.post(pipeline.source().with(settings));
    Awaitility.await()
        .atMost(Duration.ofMinutes(2))
        .until(
            () -> source.written("t") > 0 || pipeline.connect().failure(source.name()).isPresent());
    pipeline.sql().execute("DELETE FROM t WHERE id=1");
    return source.awaitFailure();
  }
}
