package io.rowsync.e2e.changes;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowsync.connect.ConnectorConfig;
import io.rowsync.e2e.fixture.Cli;
import io.rowsync.e2e.fixture.InEachMode;
import io.rowsync.e2e.fixture.OnEachDatabase;
import io.rowsync.e2e.fixture.Pipeline;
import io.rowsync.stack.Database;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;

/** Changes to a table's definition that fail no query, and come with no change to a row. */
class SchemaChangesIT {
  private static final String ROWS =
      "CREATE TABLE %1$s (id INT NOT NULL, shop INT NOT NULL, v INT, %2$s); INSERT INTO %1$s (id, shop, v) VALUES (5, 1, 0)";

  private static final String STAMPED =
      "updated_at TIMESTAMP(6) DEFAULT NOW(6) ON UPDATE NOW(6), PRIMARY KEY (id)";

  @TempDir Path folder;

  @InEachMode
  void aNewKeyGivesNewIdsAndTheOldOnesGo(Pipeline pipeline) {
    boolean mysql = pipeline.engine().isLikeMySql();
    var sql = pipeline.sql();
    sql.execute(ROWS.formatted("altered", STAMPED));
    sql.execute(ROWS.formatted("swapped", "PRIMARY KEY (id)"));
    sql.execute(ROWS.formatted("copy", "PRIMARY KEY (shop, id)"));
    sql.execute(ROWS.formatted("uniq", "CONSTRAINT k UNIQUE (id)"));
    pipeline.start(
        withoutSweep(pipeline)
            .with("table.include.list", "altered,swapped,uniq")
            .with("documents", "query")
            .with("documents.query.query", "SELECT v FROM altered"),
        pipeline.sink());
    awaitIds(pipeline, "altered", "5");

    sql.execute(
        "ALTER TABLE altered DROP %s, ADD PRIMARY KEY (shop, id); INSERT INTO altered (id, shop, v) VALUES (5, 2, 1)"
            .formatted(mysql ? "PRIMARY KEY" : "CONSTRAINT altered_pkey"));
    sql.execute("RENAME TABLE swapped TO retired; RENAME TABLE copy TO swapped");
    sql.execute("ALTER TABLE uniq DROP CONSTRAINT k, ADD CONSTRAINT wide UNIQUE (shop, id)");

    awaitIds(pipeline, "swapped", "1:5");
    awaitIds(pipeline, "uniq", "1:5");
    awaitIds(pipeline, "altered", "1:5", "2:5");
    awaitIds(pipeline, "query", "1:5", "2:5");
  }

  @OnEachDatabase
  void aTrackingColumnThatANestedTableGetsIsPolled(Pipeline pipeline) {
    pipeline
        .sql()
        .execute(
            """
            CREATE TABLE item (id INT PRIMARY KEY);
            CREATE TABLE tag (id INT PRIMARY KEY, item_id INT, v INT);
            INSERT INTO item VALUES (1); INSERT INTO tag VALUES (1, 1, 0)""");
    pipeline.start(
        withoutSweep(pipeline)
            .without("table.include.list")
            .with(
                Map.of(
                    "documents", "d",
                    "documents.d.query", "SELECT id FROM item",
                    "documents.d.nested", "tags",
                    "documents.d.nested.tags.query", "SELECT v FROM tag WHERE item_id = :id")),
        pipeline.sink());
    pipeline.awaitCount("d", 1);

    pipeline
        .sql()
        .execute(
            "ALTER TABLE tag ADD updated_at TIMESTAMP(6) NULL"
                + (pipeline.engine().isLikeMySql() ? " ON UPDATE NOW(6)" : ""));
    Source source = new Source(pipeline);
    pipeline
        .await()
        .until(
            () ->
                pipeline
                    .worker()
                    .log()
                    .lines()
                    .anyMatch(
                        line ->
                            line.contains(source.name())
                                && line.contains("tag is polled by updated_at")));
    pipeline.sql().execute("UPDATE tag SET v = 1, updated_at = NOW(6)");

    pipeline.awaitDocuments("d", "{\"1\": {\"id\": 1, \"tags\": [{\"v\": 1}]}}");
    assertThat(source.metric("d", "full-walks")).isOne();
  }

  @InEachMode
  void valuesThatAnAlterRewritesInAJoinedTableArriveBeforeTheNextSweep(Pipeline pipeline) {
    pipeline
        .sql()
        .execute(
            """
            CREATE TABLE item (id INT PRIMARY KEY, rate_id INT);
            CREATE TABLE rate (id INT PRIMARY KEY, v DECIMAL(6, 2));
            INSERT INTO item VALUES (1, 1); INSERT INTO rate VALUES (1, 1.26)""");
    pipeline.start(
        withoutSweep(pipeline)
            .without("table.include.list")
            .with("documents", "d")
            .with("documents.d.query", "SELECT r.v FROM item i JOIN rate r ON r.id = i.rate_id"),
        pipeline.sink());
    pipeline.awaitDocuments("d", "{\"1\": {\"v\": 1.26}}");

    pipeline
        .sql()
        .execute(
            "ALTER TABLE rate %s DECIMAL(6, 1)"
                .formatted(pipeline.engine().isLikeMySql() ? "MODIFY v" : "ALTER v TYPE"));

    pipeline.awaitDocuments("d", "{\"1\": {\"v\": 1.3}}");
  }

  @OnEachDatabase
  void aViewsNewQueryArrivesBeforeTheNextSweep(Pipeline pipeline) {
    Source source = new Source(pipeline);
    pipeline
        .sql()
        .execute(
            ROWS.formatted("t", "PRIMARY KEY (id)") + "; CREATE VIEW shown AS SELECT id FROM t");
    ConnectorConfig config =
        pipeline.engine().isLikeMySql()
            ? source.asUserWith("SELECT, SHOW VIEW ON " + pipeline.name() + ".*")
            : pipeline.source();
    pipeline.start(
        config
            .without("table.include.list")
            .with(
                Map.of(
                    "sweep.interval.ms",
                    "3600000",
                    "documents",
                    "d",
                    "documents.d.query",
                    "SELECT id FROM shown",
                    "documents.d.id",
                    "id")),
        pipeline.sink());
    awaitIds(pipeline, "d", "5");

    pipeline.sql().execute("CREATE OR REPLACE VIEW shown AS SELECT shop AS id FROM t");

    awaitIds(pipeline, "d", "1");
  }

  @OnEachDatabase(postgres = false)
  void aCascadeThatIsAddedAsTheBinlogReaderStartsIsFollowed(Pipeline pipeline) {
    Source source = new Source(pipeline);
    pipeline
        .sql()
        .execute(
            """
            CREATE TABLE owner (id INT PRIMARY KEY);
            CREATE TABLE t (id INT PRIMARY KEY, v INT, KEY (v));
            INSERT INTO owner VALUES (1), (2); INSERT INTO t VALUES (1, 1), (2, 2)""");
    pipeline.start(pipeline.sink());
    pipeline.post(
        withoutSweep(pipeline)
            .with("table.include.list", "t")
            .with("capture", "binlog")
            .with("connection.user", Database.REPLICATOR));
    pipeline.await().pollInterval(Duration.ofMillis(20)).until(() -> source.written("t") >= 2);

    pipeline
        .sql()
        .execute("ALTER TABLE t ADD FOREIGN KEY (v) REFERENCES owner (id) ON DELETE CASCADE");
    pipeline.await().until(() -> source.metric("t", "full-walks") >= 2);
    source.awaitMetric("t", "first-load-done", 1);
    source.awaitMetric("t", "lag-ms", 0);
    pipeline.sql().execute("DELETE FROM owner WHERE id = 1");

    awaitIds(pipeline, "t", "2");
  }

  @InEachMode
  void tablesWithoutAKeyShowInTheStatusHoldUpNoOtherAndGoOnOnceTheyHaveOne(Pipeline pipeline) {
    Source source = new Source(pipeline);
    var sql = pipeline.sql();
    sql.execute(ROWS.formatted("other", STAMPED));
    sql.execute(ROWS.formatted("bulk", "PRIMARY KEY (id)"));
    pipeline.start(
        withoutSweep(pipeline)
            .with("table.poll.interval.ms", "300")
            .with("error.grace.ms", "0")
            .with("documents", "query")
            .with("documents.query.query", "SELECT v FROM bulk"),
        pipeline.sink());
    sql.execute("CREATE TABLE later (id INT NOT NULL, v INT); INSERT INTO later VALUES (1, 0)");
    source.awaitTrouble("later", "has no primary key");
    source.awaitEqual("other", "bulk");

    sql.execute(
        "ALTER TABLE bulk DROP "
            + (pipeline.engine().isLikeMySql() ? "PRIMARY KEY" : "CONSTRAINT bulk_pkey"));
    source.awaitTrouble("bulk", "has no primary key");
    source.awaitTrouble("query", "has no key of its own");
    // The worker is shared, and another test may delete a connector while the command reads it.
    Cli.Result status =
        pipeline
            .await()
            .until(
                () -> new Cli(folder).run("status", "--connect", pipeline.worker().url()),
                result -> result.exitCode() == 1);
    assertThat(status.out().lines().filter(line -> line.contains(source.name())))
        .anyMatch(line -> line.contains("later") && line.contains("retrying"));
    // More rounds than a binlog feed has room for.
    for (int v = 1; v <= 6; v++) {
      sql.execute("INSERT INTO bulk VALUES (%1$d0, 1, 0); UPDATE other SET v = %1$d".formatted(v));
      source.awaitValue("other", "5", v);
    }
    assertThat(source.values("bulk")).containsOnlyKeys("5");

    sql.execute("ALTER TABLE bulk ADD PRIMARY KEY (id); ALTER TABLE later ADD PRIMARY KEY (id)");

    source.awaitEqual("bulk", "later");
    pipeline.awaitCount("query", 7);
    pipeline.await().until(() -> !source.offset("bulk").has("status.trouble"));
  }

  /** Only a sweep that something asks for runs within the test. */
  private static ConnectorConfig withoutSweep(Pipeline pipeline) {
    return pipeline.source().with("sweep.interval.ms", "3600000");
  }

  private static void awaitIds(Pipeline pipeline, String table, String... ids) {
    pipeline
        .await()
        .untilAsserted(() -> assertThat(pipeline.documents(table)).containsOnlyKeys(ids));
  }
}
