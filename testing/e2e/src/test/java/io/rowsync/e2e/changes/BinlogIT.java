package io.rowsync.e2e.changes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowsync.connect.ConnectorConfig;
import io.rowsync.e2e.fixture.OnEachDatabase;
import io.rowsync.e2e.fixture.Pipeline;
import io.rowsync.stack.Database;
import io.rowsync.stack.Engine;
import io.rowsync.stack.Sql;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * What is particular to binlog capture. Unless a test needs it, the sweep is off, so it can hide
 * nothing.
 */
class BinlogIT {
  private static final String TABLE =
      "CREATE TABLE t (id INT PRIMARY KEY, v INT); INSERT INTO t VALUES (1,0),(2,0)";
  private static final Map<String, String> RARE_SWEEP =
      Map.of("sweep.time.percent", "50", "sweep.interval.ms", "3600000");

  @OnEachDatabase(postgres = false)
  void rowsOfEveryKindOfKeyAreFollowed(Pipeline pipeline) {
    Source source = new Source(pipeline);
    Map<String, String> firstKeys =
        new TreeMap<>(
            Map.of(
                "BIGINT UNSIGNED",
                "18446744073709551615",
                "VARCHAR(9) CHARSET latin1",
                "'é:'",
                "BINARY(4)",
                "x'ab00'",
                "DECIMAL(6,2)",
                "1.5",
                "DATE",
                "'1950-02-30'",
                "DATETIME(3)",
                "'2025-03-09 02:30:00.12'",
                "TIMESTAMP(6)",
                "'2025-01-01 08:00:00.5'",
                "ENUM('s','m')",
                "'m'",
                "YEAR",
                "2024",
                "INT ZEROFILL",
                "7"));
    String columns =
        IntStream.range(0, firstKeys.size()).mapToObj(i -> "k" + i).collect(joining(","));
    List<String> types = List.copyOf(firstKeys.keySet());
    String definitions =
        IntStream.range(0, types.size())
            .mapToObj(i -> "k" + i + " " + types.get(i) + " NOT NULL")
            .collect(joining(","));
    String key = String.join(",", firstKeys.values());
    pipeline
        .sql()
        .execute(
            TABLE
                + "; SET sql_mode='ALLOW_INVALID_DATES'; CREATE TABLE keyed ("
                + definitions
                + ", v INT, PRIMARY KEY ("
                + columns
                + ")); INSERT INTO keyed VALUES ("
                + key
                + ",0)");
    pipeline.start(binlog(pipeline), pipeline.sink());
    source.awaitEqual("t");
    pipeline.awaitCount("keyed", 1);
    String id = source.values("keyed").keySet().iterator().next();

    pipeline
        .sql()
        .execute(
            "INSERT INTO t VALUES (3,0); UPDATE t SET id=10, v=1 WHERE id=1; DELETE FROM t WHERE id=2; UPDATE keyed SET v=1");
    source.awaitEqual("t");
    source.awaitValue("keyed", id, 1);

    if (pipeline.engine() == Engine.MYSQL) {
      pipeline
          .sql()
          .execute("SET binlog_transaction_compression=ON; UPDATE t SET v=2; UPDATE keyed SET v=2");
      source.awaitEqual("t");
      source.awaitValue("keyed", id, 2);
    }

    pipeline.sql().execute("DELETE FROM keyed");
    pipeline.awaitCount("keyed", 0);
    assertThat(source.metric("keyed", "full-walks")).isOne();

    pipeline.sql().execute("TRUNCATE t; INSERT INTO t VALUES (4,4)");
    source.awaitEqual("t");
  }

  @OnEachDatabase(postgres = false)
  void aRowFromTheBinlogEqualsOneFromTheFirstLoadAndSwitchingSendsNothingAgain(Pipeline pipeline) {
    Source source = new Source(pipeline);
    pipeline
        .sql()
        .execute(
            """
        CREATE TABLE t (id INT PRIMARY KEY, v INT, ts TIMESTAMP NULL, dt DATETIME(6), e ENUM('s','m'), z SET('x','y'), j JSON);
        INSERT INTO t VALUES (1,0,'2025-01-01 09:00:00','2025-01-01 08:00:00.123456','m','x,y','{"k":[1,2]}'),(9,0,NULL,NULL,NULL,NULL,NULL)
        """);
    ConnectorConfig binlog = binlog(pipeline);
    ConnectorConfig poll = binlog.with("capture", "poll").without("sweep.time.percent");
    pipeline.start(poll, pipeline.sink());
    source.awaitEqual("t");

    source.stop();
    pipeline.sql().execute("DELETE FROM t WHERE id=9");
    pipeline.connect().update(binlog);
    source.resume();
    source.awaitEqual("t");
    pipeline.sql().execute("INSERT INTO t SELECT 2,v,ts,dt,e,z,j FROM t WHERE id=1");
    source.awaitEqual("t");
    pipeline.connect().update(poll);
    pipeline.sql().execute("INSERT INTO t (id, v) VALUES (3,0)");
    source.awaitEqual("t");
    source.awaitSweep("t");

    List<String> values =
        pipeline.topics().read(pipeline.topic("t")).stream()
            .map(record -> record.value() == null ? "" : new String(record.value(), UTF_8))
            .toList();
    String rest =
        ",\"v\":0,\"ts\":\"2025-01-01T00:00:00Z\",\"dt\":\"2025-01-01T08:00:00.123456\",\"e\":\"m\",\"z\":[\"x\",\"y\"],\"j\":{\"k\":[1,2]}}";
    assertThat(values).hasSize(5).contains("{\"id\":1" + rest, "{\"id\":2" + rest);
  }

  @OnEachDatabase(postgres = false)
  void childrenAndLookupsAreTracedFromBothImagesAndUnreadColumnsCostNothing(Pipeline pipeline) {
    Source source = new Source(pipeline);
    Sql sql = pipeline.sql();
    sql.execute(
        """
        CREATE TABLE brand (code VARCHAR(9) PRIMARY KEY, name VARCHAR(20), note VARCHAR(20));
        CREATE TABLE item (id INT PRIMARY KEY, brand VARCHAR(9), note VARCHAR(20), name VARCHAR(20));
        CREATE TABLE tag (item_id INT, label VARCHAR(20));
        INSERT INTO brand VALUES ('a','Acme',''); INSERT INTO item VALUES (1,'A','',''),(2,NULL,'',''); INSERT INTO tag VALUES (1,'steel'),(1,'sale')
        """);
    pipeline.start(
        binlog(pipeline)
            .without("table.include.list")
            .with(
                Map.of(
                    "documents",
                    "d",
                    "documents.d.query",
                    "SELECT b.name AS note FROM item i LEFT JOIN brand b ON b.code = i.brand",
                    "documents.d.nested",
                    "tags",
                    "documents.d.nested.tags.query",
                    "SELECT label FROM tag WHERE item_id = :id")),
        pipeline.sink());
    pipeline.awaitCount("d", 2);

    sql.execute("UPDATE brand SET note='x'; UPDATE item SET note='x', name='x'");
    sql.execute(
        "BEGIN; UPDATE brand SET name='Acme Ltd'; UPDATE tag SET item_id=2 WHERE label='steel'; DELETE FROM tag WHERE label='sale'; COMMIT");
    pipeline.awaitDocuments(
        "d",
        "{\"1\":{\"note\":\"Acme Ltd\",\"tags\":[]},\"2\":{\"note\":null,\"tags\":[{\"label\":\"steel\"}]}}");
    long suppressed = source.metric("d", "documents-suppressed");

    sql.execute(
        "UPDATE brand SET note='y'; UPDATE item SET note='y', name='y'; INSERT INTO item VALUES (3,NULL,'','')");
    pipeline.awaitCount("d", 3);
    assertThat(source.metric("d", "documents-suppressed"))
        .as("needless rebuilds")
        .isEqualTo(suppressed);
    assertThat(source.written("d")).isEqualTo(5);
    assertThat(source.metric("d", "full-walks")).isOne();
  }

  @OnEachDatabase(postgres = false)
  void foreignKeyCascadesArrive(Pipeline pipeline) {
    Source source = new Source(pipeline);
    pipeline
        .sql()
        .execute(
            """
        CREATE TABLE brand (id INT PRIMARY KEY);
        CREATE TABLE item (id INT PRIMARY KEY, v INT, FOREIGN KEY (v) REFERENCES brand (id) ON DELETE SET NULL ON UPDATE CASCADE);
        CREATE TABLE tag (id INT PRIMARY KEY, v INT, FOREIGN KEY (v) REFERENCES item (id) ON DELETE CASCADE);
        CREATE TABLE vote (id INT PRIMARY KEY, v INT, FOREIGN KEY (v) REFERENCES tag (id) ON DELETE CASCADE);
        INSERT INTO brand VALUES (1),(2); INSERT INTO item VALUES (1,1),(2,1),(3,2); INSERT INTO tag VALUES (1,1),(2,1); INSERT INTO vote VALUES (1,1)
        """);
    pipeline.start(
        binlog(pipeline).with(RARE_SWEEP).with("table.include.list", "item,tag,vote"),
        pipeline.sink());
    source.awaitEqual("item", "tag", "vote");

    pipeline
        .sql()
        .execute(
            "DELETE FROM item WHERE id=1; DELETE FROM brand WHERE id=1; UPDATE brand SET id=20");

    source.awaitEqual("item", "tag", "vote");
    assertThat(source.values("item")).isEqualTo(Map.of("2", "null", "3", "20"));
    assertThat(source.metric("item", "full-walks")).isOne();
  }

  @OnEachDatabase(postgres = false)
  void migrationsUnderLoadAndNewTablesLoseNothing(Pipeline pipeline) {
    Source source = new Source(pipeline);
    Sql sql = pipeline.sql();
    sql.execute(TABLE);
    pipeline.start(
        binlog(pipeline)
            .with(
                Map.of(
                    "table.include.list",
                    pipeline.name() + "\\.t.*",
                    "table.poll.interval.ms",
                    "500")),
        pipeline.sink());
    source.awaitEqual("t");
    AtomicBoolean writing = new AtomicBoolean(true);
    CompletableFuture<Void> writer =
        CompletableFuture.runAsync(
            () -> {
              try (Sql session = pipeline.database().connect(pipeline.name())) {
                for (int i = 0; writing.get(); i++) {
                  session.execute(
                      "INSERT INTO t (id, v) VALUES (%d, %d) ON DUPLICATE KEY UPDATE v=v+1; DO SLEEP(0.02)"
                          .formatted(10 + i % 50, i));
                }
              }
            },
            work -> new Thread(work).start());
    try {
      for (String migration :
          List.of(
              "ALTER TABLE t ADD COLUMN first_one INT DEFAULT 7 FIRST",
              "CREATE TABLE shadow LIKE t; ALTER TABLE shadow DROP first_one, ADD w INT DEFAULT 8 AFTER id; INSERT INTO shadow (id, v) VALUES (1,5);"
                  + " RENAME TABLE t TO old, shadow TO t; DROP TABLE old")) {
        // Long enough for the reader to meet the statement as it streams, and not as it starts.
        long sent = source.written("t");
        pipeline.await().until(() -> source.written("t") > sent + 300);
        sql.execute(migration);
      }
      sql.execute("CREATE TABLE t2 (id INT PRIMARY KEY, v INT); INSERT INTO t2 VALUES (1,1)");
      source.awaitEqual("t2");
    } finally {
      writing.set(false);
      writer.join();
    }
    sql.execute("DELETE FROM t2; DELETE FROM t WHERE id=10");

    source.awaitEqual("t", "t2");
    assertThat(pipeline.documents("t").get("1")).hasToString("{\"id\":1,\"w\":8,\"v\":5}");
  }

  @OnEachDatabase(postgres = false)
  void rotationRestartAndPurgeAreSurvivedAndAQuietTableKeepsItsPositionFresh(Pipeline pipeline) {
    Source source = new Source(pipeline);
    // Without GTIDs, MySQL cannot say when a transaction is visible.
    String[] options =
        pipeline.engine() == Engine.MYSQL ? new String[] {"--gtid-mode=OFF"} : new String[0];
    Database database = pipeline.use(pipeline.ownStack().database(pipeline.engine(), options));
    pipeline.sql().execute(TABLE + "; CREATE TABLE busy (id INT)");
    pipeline.start(
        binlog(pipeline).with(Map.of("table.include.list", "t", "heartbeat.interval.ms", "500")),
        pipeline.sink());
    source.awaitEqual("t");

    pipeline.sql().execute("FLUSH BINARY LOGS; INSERT INTO busy VALUES (1)");
    String newestFile = newestFile(pipeline.sql());
    pipeline
        .await()
        .untilAsserted(
            () ->
                assertThat(source.offset("t").path("cursor.binlog").asText()).contains(newestFile));
    assertThat(source.written("t")).isEqualTo(2);

    database.restart();
    try (Sql sql = database.connect(pipeline.name())) {
      sql.execute("UPDATE t SET v=1 WHERE id=1");
      source.awaitValue("t", "1", 1);

      source.stop();
      sql.execute("UPDATE t SET v=2 WHERE id=1");
      source.resume();
      source.awaitValue("t", "1", 2);
      assertThat(source.metric("t", "full-walks")).as("walks after a plain restart").isZero();

      source.stop();
      sql.execute("DELETE FROM t WHERE id=2; INSERT INTO t VALUES (3,3); FLUSH BINARY LOGS");
      pipeline
          .await()
          .until(
              () -> {
                sql.execute("PURGE BINARY LOGS TO '" + newestFile(sql) + "'");
                return sql.query("SHOW BINARY LOGS").size() == 1;
              });
      source.resume();
      pipeline
          .await()
          .untilAsserted(
              () -> assertThat(source.values("t")).isEqualTo(Map.of("1", "2", "3", "3")));
      sql.execute("DELETE FROM t WHERE id=3");
      pipeline.awaitCount("t", 1);

      sql.execute(
          "SET GLOBAL binlog_row_image=MINIMAL; REVOKE REPLICATION SLAVE, REPLICATION CLIENT ON *.* FROM "
              + source.account());
      assertThat(
              pipeline
                  .connect()
                  .validate(
                      pipeline
                          .source()
                          .with(
                              Map.of(
                                  "capture",
                                  "binlog",
                                  "table.include.list",
                                  "t",
                                  "connection.user",
                                  source.user(),
                                  "connection.password",
                                  "secret")))
                  .get("capture"))
          .contains(
              "binlog_row_image='FULL'", "GRANT REPLICATION SLAVE", "GRANT REPLICATION CLIENT");
    }
  }

  @Test
  void tablesWithHiddenColumnsAreRefused(Pipeline pipeline) {
    pipeline
        .sql()
        .execute(
            """
        CREATE TABLE hashed (id INT PRIMARY KEY, url TEXT, UNIQUE (url));
        CREATE TABLE versioned (id INT PRIMARY KEY) WITH SYSTEM VERSIONING;
        CREATE TABLE declared (id INT PRIMARY KEY, s TIMESTAMP(6) AS ROW START, e TIMESTAMP(6) AS ROW END, PERIOD FOR SYSTEM_TIME (s, e)) WITH SYSTEM VERSIONING;
        CREATE TABLE volatile (id INT PRIMARY KEY) ENGINE=MEMORY;
        CREATE TABLE ordinary (id INT PRIMARY KEY, v INT, UNIQUE (v))
        """);

    assertThat(pipeline.connect().validate(binlog(pipeline)).get("capture"))
        .contains(
            "hashed has hidden columns for a UNIQUE key",
            "versioned has hidden columns for its system versioning")
        .doesNotContain("declared", "volatile", "ordinary");
  }

  @Test
  void anEnumKeyWithAnEscapeInItsLabelIsFollowed(Pipeline pipeline) {
    Source source = new Source(pipeline);
    pipeline
        .sql()
        .execute(
            "CREATE TABLE t (id ENUM('a\\\\b') PRIMARY KEY, v INT); INSERT INTO t VALUES (1,0)");
    pipeline.start(binlog(pipeline).with(RARE_SWEEP), pipeline.sink());
    source.awaitEqual("t");

    pipeline.sql().execute("UPDATE t SET v=1");

    source.awaitEqual("t");
  }

  @Test
  void aRevokedReplicationGrantFailsTheTaskAtItsNextStart(Pipeline pipeline) {
    Source source = new Source(pipeline);
    pipeline.sql().execute(TABLE);
    pipeline.start(binlog(pipeline).with("error.grace.ms", "1000"));
    pipeline.await().until(() -> source.written("t") == 2);

    pipeline.sql().execute("REVOKE REPLICATION SLAVE ON *.* FROM " + source.account());
    pipeline.connect().restartTasks(source.name());

    assertThat(source.awaitFailure()).contains("GRANT REPLICATION SLAVE");
  }

  @Test
  void aTransactionLargerThanTheHeapArrivesAndStoppingAmidOneLeavesNoThread(Pipeline pipeline) {
    Source source = new Source(pipeline);
    pipeline.useOwnWorker(spec -> spec.withHeap("256m"));
    pipeline
        .sql()
        .execute(
            "CREATE TABLE t (id INT PRIMARY KEY, v INT, unread TEXT); INSERT INTO t VALUES (0,0,'')");
    pipeline.start(
        binlog(pipeline)
            .without("table.include.list")
            .with(Map.of("documents", "t", "documents.t.query", "SELECT v FROM t")));
    pipeline.await().until(() -> source.written("t") == 1);

    pipeline.sql().execute("INSERT INTO t SELECT seq, 0, REPEAT('x', 7000) FROM seq_1_to_50000");

    pipeline.await().until(() -> source.written("t") == 50_001);
    assertThat(source.metric("t", "full-walks")).isOne();

    pipeline.connect().request("PUT", "/connectors/" + source.name() + "/pause", null);
    pipeline
        .await()
        .until(
            () ->
                pipeline
                    .connect()
                    .status(source.name())
                    .at("/tasks/0/state")
                    .asText()
                    .equals("PAUSED"));
    pipeline.sql().execute("UPDATE t SET v=1 LIMIT 20000");
    pipeline.await().until(() -> stacks(pipeline).contains("ChangeEventQueue.doEnqueue"));
    source.stop();

    pipeline.await().untilAsserted(() -> assertThat(stacks(pipeline)).doesNotContain("debezium"));
  }

  /** What the worker's threads are doing. */
  private static String stacks(Pipeline pipeline) throws IOException {
    try (var jmx = pipeline.worker().jmx()) {
      ThreadMXBean threads =
          ManagementFactory.getPlatformMXBean(jmx.getMBeanServerConnection(), ThreadMXBean.class);
      return Stream.of(threads.dumpAllThreads(false, false))
          .map(thread -> Arrays.toString(thread.getStackTrace()))
          .collect(joining("\n"));
    }
  }

  private static String newestFile(Sql sql) {
    var files = sql.query("SHOW BINARY LOGS");
    return files.get(files.size() - 1).get("Log_name");
  }

  private static ConnectorConfig binlog(Pipeline pipeline) {
    return new Source(pipeline)
        .asUserWith(
            "SELECT ON " + pipeline.name() + ".*", "REPLICATION SLAVE, REPLICATION CLIENT ON *.*")
        .with(Map.of("capture", "binlog", "sweep.time.percent", "0"));
  }
}
