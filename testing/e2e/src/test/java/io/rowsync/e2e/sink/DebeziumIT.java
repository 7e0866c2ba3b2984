package io.rowsync.e2e.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.rowsync.connect.ConnectorConfig;
import io.rowsync.connect.Json;
import io.rowsync.e2e.fixture.Pipeline;
import io.rowsync.e2e.fixture.Project;
import io.rowsync.e2e.fixture.Shared;
import io.rowsync.stack.Database;
import io.rowsync.stack.Engine;
import io.rowsync.stack.Sql;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Stock Debezium as a plugin of its own, on one worker with Rowsync's binlog capture. */
class DebeziumIT {
  private static final String TABLE =
      """
      CREATE TABLE t (name VARCHAR(9), day DATE, hash VARBINARY(2), n INT DEFAULT 7,
        big BIGINT UNSIGNED, price DECIMAL(20,4), yr YEAR, flag BIT(1), bits BIT(12), all_bits BIT(64),
        dt DATETIME, micros DATETIME(6), ts TIMESTAMP(3) NULL, least TIME, span TIME(6),
        size ENUM('s','m'), tags SET('x','y'), none SET('x'), doc JSON, spot POINT, path LINESTRING,
        PRIMARY KEY (name, day, hash))""";
  private static final String INSERT =
      """
      INSERT INTO t VALUES ('%s', '1950-01-01', x'ab00', NULL,
        18446744073709551615, 1234567890123456.7890, 2024, b'1', 2730, 18446744073709551615,
        '2024-03-11 02:30:00', '1969-02-03 04:05:06.789123', '2025-01-01 08:00:00.125', '-838:59:59', '25:00:00.000001',
        'm', 'x,y', '', '{"k":[1,null]}', POINT(13.4, 52.5), LINESTRING(POINT(0.5, 1.5), POINT(2.5, 3.5)))""";
  private static final String JSON_CONVERTER = "org.apache.kafka.connect.json.JsonConverter";

  @Test
  void changeTopicsGiveTheDocumentsOfRowsyncsOwnSource(Pipeline pipeline) {
    pipeline.useOwnWorker(spec -> spec.withDebezium("3.7.1.Final"));
    String name = pipeline.name();
    Database mysql = Shared.database(Engine.MYSQL);
    try (Sql sql = mysql.createDatabase(name)) {
      sql.execute(TABLE);
      sql.execute(INSERT.formatted("a:b") + ";" + INSERT.formatted("gone"));
      pipeline
          .sql()
          .execute(
              "CREATE TABLE t (b INT, a INT, day DATE, at DATETIME, price DECIMAL(5,2), PRIMARY KEY (b, a)); INSERT INTO t VALUES (2, 1, '2024-03-10', '2024-03-11 02:30:00', 1.50), (3, 3, NULL, NULL, NULL)");
      pipeline.start(
          pipeline
              .source()
              .with("connection.url", mysql.url(name))
              .with("connection.user", Database.ADMIN)
              .with("connection.password", mysql.password())
              .with("capture", "binlog")
              .with("sweep.time.percent", "0"),
          pipeline.sink().without("topics.regex").with("topics", pipeline.topic("t")),
          debezium(pipeline, "typed", mysql)
              .with("heartbeat.interval.ms", "500")
              .with("provide.transaction.metadata", "true"),
          sink(pipeline, "typed")
              .with("topics.regex", ".*" + pipeline.topic("typed") + ".*")
              .with("index", pipeline.index("typed")),
          sink(pipeline, "typed")
              .named(name + "-transformed")
              .with("index", pipeline.index("transformed"))
              .with("key.converter", JSON_CONVERTER)
              .with("value.converter", JSON_CONVERTER)
              .with(transforms(mysql, name)),
          debezium(pipeline, "plain", pipeline.database())
              .with("connector.class", "io.debezium.connector.mariadb.MariaDbConnector")
              // The server has no time zone tables.
              .with("driver.timezone", Shared.DATABASE_ZONE)
              .with("database.timezone", Shared.DATABASE_ZONE)
              .with("key.converter.schemas.enable", "false")
              .with("value.converter.schemas.enable", "false")
              .with("time.precision.mode", "isostring")
              .with("decimal.handling.mode", "string"),
          sink(pipeline, "plain").with("index", pipeline.index("plain")));
      pipeline.awaitCount("t", 2);
      pipeline.awaitCount("typed", 2);
      pipeline.awaitCount("plain", 2);

      sql.execute(
          INSERT.formatted("old")
              + "; DELETE FROM t WHERE name = 'gone'; UPDATE t SET name = 'new', size = 's' WHERE name = 'old'");
      pipeline.sql().execute("DELETE FROM t WHERE b = 3");

      String[] ids = {"a\\:b:1950-01-01:ab00", "new:1950-01-01:ab00"};
      for (String table : new String[] {"t", "typed", "transformed"}) {
        pipeline
            .await()
            .untilAsserted(() -> assertThat(pipeline.documents(table)).containsOnlyKeys(ids));
      }
      assertThat(pipeline.documents("typed")).isEqualTo(pipeline.documents("t"));
      assertThat(pipeline.search().mapping(pipeline.index("typed")).properties())
          .filteredOn(field -> !field.getKey().equals("big"))
          .isSubsetOf(pipeline.search().mapping(pipeline.index("t")).properties());
      var transformed = pipeline.documents("transformed").get(ids[1]);
      assertThat(transformed.path("micros").asText()).isEqualTo("03.02.1969 04:05");
      assertThat(transformed.path("found")).isEqualTo(Json.parse("[{\"size\":\"s\"}]"));
      pipeline.awaitDocuments(
          "plain",
          """
          {"2:1":{"b":2,"a":1,"day":"2024-03-10Z","at":"2024-03-11T02:30:00Z","price":"1.50"}}""");

      sql.execute("TRUNCATE t");
      assertThat(
              await()
                  .atMost(Duration.ofMinutes(2))
                  .until(
                      () -> pipeline.connect().failure(name + "-typed-sink"), Optional::isPresent)
                  .orElseThrow())
          .contains("truncated", "skipped.operations");
    }
  }

  private static ConnectorConfig debezium(Pipeline pipeline, String kind, Database database) {
    return Project.example("debezium-source.json")
        .named(pipeline.name() + "-" + kind)
        .with("database.hostname", "127.0.0.1")
        .with("database.port", Integer.toString(database.port()))
        .with("database.user", Database.ADMIN)
        .with("database.password", database.password())
        .with("database.include.list", pipeline.name())
        .with("topic.prefix", pipeline.topic(kind))
        .with("schema.history.internal.kafka.bootstrap.servers", Shared.broker().bootstrapServers())
        .with("schema.history.internal.kafka.topic", pipeline.topic(kind) + "-history")
        // The server is shared: lock none of it, and read no other test's DDL.
        .with("snapshot.locking.mode", "none")
        .with("schema.history.internal.store.only.captured.databases.ddl", "true")
        .with("schema.history.internal.store.only.captured.tables.ddl", "true")
        .with("schema.history.internal.skip.unparseable.ddl", "true");
  }

  private static ConnectorConfig sink(Pipeline pipeline, String kind) {
    return Project.example("debezium-sink.json")
        .named(pipeline.name() + "-" + kind + "-sink")
        .with("connection.url", pipeline.elasticsearch().url())
        .with("topics.regex", pipeline.topic(kind) + "\\." + pipeline.name() + "\\..*");
  }

  private static Map<String, String> transforms(Database database, String name) {
    return Map.of(
        "transforms", "found,dates",
        "transforms.dates.type", "io.rowsync.transforms.FormatDates",
        "transforms.dates.format", "dd.MM.yyyy HH:mm",
        "transforms.found.type", "io.rowsync.transforms.Enrich",
        "transforms.found.connection.url", database.url(name),
        "transforms.found.connection.user", Database.READER,
        "transforms.found.connection.password", database.password(),
        "transforms.found.query",
            "SELECT size FROM t WHERE name = :after.name AND day = :after.day",
        "transforms.found.target", "after.found");
  }
}
