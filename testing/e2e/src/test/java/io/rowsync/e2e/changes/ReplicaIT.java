package io.rowsync.e2e.changes;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.rowsync.connect.ConnectorConfig;
import io.rowsync.connect.Json;
import io.rowsync.e2e.fixture.Cli;
import io.rowsync.e2e.fixture.Metric;
import io.rowsync.e2e.fixture.OnEachDatabase;
import io.rowsync.e2e.fixture.Pipeline;
import io.rowsync.stack.Database;
import io.rowsync.stack.Engine;
import io.rowsync.stack.Sql;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

/** A source that reads a replica, which falls behind, stops and catches up. */
class ReplicaIT {
  @TempDir Path folder;

  @OnEachDatabase
  void aReplicasLagAndStopCount(Pipeline pipeline) {
    Database primary = pipeline.ownStack().database(pipeline.engine());
    Database replica = pipeline.ownStack().replica(primary);
    replica.start();
    pipeline.use(primary);
    pipeline.sql().execute("CREATE TABLE t (id INT PRIMARY KEY, v INT, " + Source.STAMP + ")");
    pipeline.sql().execute("INSERT INTO t (id, v) VALUES (1, 0)");
    pipeline.await().ignoreExceptions().until(() -> rows(replica, pipeline) == 1);

    ConnectorConfig selectOnly =
        pipeline.source().with("connection.url", replica.url(pipeline.name()));
    boolean isMySql = pipeline.engine().isLikeMySql();
    String plain = pipeline.name() + "-plain";
    try (Sql control = replica.connect("")) {
      if (isMySql) {
        String privilege =
            pipeline.engine() == Engine.MYSQL ? "REPLICATION CLIENT" : "SLAVE MONITOR";
        control.execute("GRANT " + privilege + " ON *.* TO " + Database.REPLICATOR + "@localhost");
        pipeline.start(selectOnly.named(plain).with("topic.prefix", pipeline.topic("plain.")));
      }
      pipeline.start(
          isMySql ? selectOnly.with("connection.user", Database.REPLICATOR) : selectOnly);
      Source source = new Source(pipeline);
      Metric lag = Metric.ofDocument(pipeline, "t", "lag-ms");
      pipeline.await().until(() -> source.written("t") == 1);

      // The primary's last commit grows old, which is no lag.
      long since = System.nanoTime();
      source.awaitMetric("t", "replica-lag-ms", 0);
      pipeline
          .await()
          .until(
              () -> {
                assertThat(source.metric("t", "replica-lag-ms")).isZero();
                return System.nanoTime() - since > 5e9;
              });

      delay(pipeline, control, 3600);
      pipeline.sql().execute("INSERT INTO t (id, v) VALUES (2, 0)");
      lag.await(millis -> millis >= 3000);
      pipeline.await().until(() -> source.offset("t").has("status.behind.since"));
      JsonNode row = status(pipeline);
      assertThat(row.path("state").asText()).isEqualTo("following");
      assertThat(row.path("behindSeconds").asLong()).isPositive();

      if (isMySql) {
        control.execute("STOP REPLICA");
      } else {
        primary.stop();
      }
      source.awaitTrouble("t", isMySql ? "_SQL_Running: No" : "no connection to its primary");
      assertThat(source.metric("t", "failing")).isOne();
      row = status(pipeline);
      assertThat(row.path("state").asText()).isEqualTo("retrying");
      assertThat(row.path("cause").asText()).contains("a replica that has stopped replicating");

      primary.start();
      delay(pipeline, control, 0);
      pipeline.await().until(() -> source.written("t") == 2);
      source.awaitMetric("t", "failing", 0);
      lag.await(millis -> millis == 0);
      pipeline.await().until(() -> !source.offset("t").has("status.behind.since"));
    }

    if (isMySql) {
      pipeline.await().until(() -> pipeline.written("plain.t") == 2);
      assertThat(pipeline.worker().log().lines())
          .filteredOn(line -> line.contains(plain) && line.contains("replica,"))
          .singleElement()
          .asString()
          .contains("INFO", "Grant the user");
    }
  }

  private static long rows(Database server, Pipeline pipeline) {
    try (Sql sql = server.connect(pipeline.name())) {
      return sql.number("SELECT COUNT(*) FROM t");
    }
  }

  private static void delay(Pipeline pipeline, Sql replica, int seconds) {
    switch (pipeline.engine()) {
      case MYSQL ->
          replica.execute(
              "STOP REPLICA; CHANGE REPLICATION SOURCE TO SOURCE_DELAY=%d; START REPLICA"
                  .formatted(seconds));
      case MARIADB ->
          replica.execute(
              "STOP REPLICA; CHANGE MASTER TO MASTER_DELAY=%d; START REPLICA".formatted(seconds));
      case POSTGRESQL -> {
        replica.execute("ALTER SYSTEM SET recovery_min_apply_delay = '%ds'".formatted(seconds));
        replica.execute("SELECT pg_reload_conf()");
      }
    }
  }

  /** The exit code is not looked at, since other tests share the worker. */
  private JsonNode status(Pipeline pipeline) {
    return Json.parse(
            new Cli(folder).run("status", "--json", "--connect", pipeline.worker().url()).out())
        .valueStream()
        .filter(row -> row.path("connector").asText().equals(pipeline.name() + "-source"))
        .findFirst()
        .orElseThrow();
  }
}
