package io.rowsync.e2e.changes;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowsync.e2e.fixture.OnEachDatabase;
import io.rowsync.e2e.fixture.Pipeline;
import io.rowsync.stack.Engine;
import io.rowsync.stack.Sql;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What a sweep and a restart cost must follow the changes, not the table. */
class LargeTablesIT {
  private static final int ROWS = 20_000;

  /** Each change costs a listing of one range at most, and each pass may audit one. */
  private static final int FEW_ROWS = ROWS * 3 / 4;

  @OnEachDatabase
  void onlyTheRangesThatDifferAreFetchedWhateverTheKey(Pipeline pipeline) {
    Source source = new Source(pipeline);
    Sql sql = pipeline.sql();
    boolean hasUuids = pipeline.engine() != Engine.MYSQL;
    sql.execute(
        """
        CREATE TABLE numbers (id BIGINT PRIMARY KEY, v INT);
        CREATE TABLE texts (id VARCHAR(40) PRIMARY KEY, n INT, v INT, %1$s);
        CREATE TABLE uuids (id %2$s PRIMARY KEY, n INT, v INT, %1$s);
        CREATE TABLE pairs (shop INT, id VARCHAR(40), n INT, v INT, %1$s, PRIMARY KEY (shop, id));
        CREATE TABLE parts (id INT PRIMARY KEY, number BIGINT, v INT, KEY (number))"""
            .formatted(Source.STAMP, hasUuids ? "UUID" : "BINARY(16)"));
    source.fill("numbers", ROWS);
    sql.execute("INSERT INTO parts SELECT id, id, 0 FROM numbers");
    copyRows(pipeline, "", 0);
    List<String> keyed = List.of("texts", "uuids", "pairs");
    List<String> all = List.of("texts", "uuids", "pairs", "numbers", "joined");
    pipeline.start(
        pipeline
            .source()
            .with("table.include.list", "numbers,texts,uuids,pairs")
            .with("tracking.columns", "texts.u,uuids.u,pairs.u")
            .with("documents", "joined")
            .with("documents.joined.query", "SELECT id FROM numbers")
            .with("documents.joined.nested", "parts")
            .with("documents.joined.nested.parts.query", "SELECT v FROM parts WHERE number = :id")
            .with("sweep.time.percent", "100"));
    all.forEach(name -> pipeline.await().until(() -> source.written(name) == ROWS));
    // The load of a query leaves its hashes to the first sweep.
    pipeline.await().until(() -> source.metric("joined", "rows-fetched") >= 2 * ROWS);
    Map<String, Long> fetched =
        all.stream().collect(toMap(name -> name, name -> source.metric(name, "rows-fetched")));

    copyRows(pipeline, "WHERE id % 100 = 0", ROWS);
    for (String table : keyed) {
      sql.execute("UPDATE %s SET v = 1 WHERE n %% 100 = 1 AND n < %d".formatted(table, ROWS));
      pipeline.await().until(() -> source.written(table) == ROWS + 400);
      sql.execute("DELETE FROM %s WHERE n = 77".formatted(table));
    }
    sql.execute(
        "DELETE FROM numbers WHERE id = 2000; UPDATE numbers SET v = 1 WHERE id = 4001; DELETE FROM parts WHERE id = 9000");

    for (String name : all) {
      pipeline
          .await()
          .alias(name)
          .until(() -> source.written(name) == ROWS + (keyed.contains(name) ? 401 : 2));
    }
    for (String name : all) {
      assertThat(source.metric(name, "rows-fetched") - fetched.get(name))
          .as(name)
          .isLessThan(FEW_ROWS);
    }
  }

  @Test
  void aTaskStartsFromItsCheckpointUnlessThatIsTorn(Pipeline pipeline) throws IOException {
    Source source = new Source(pipeline);
    Path folder = Files.createDirectories(pipeline.worker().dataFolder().resolve(pipeline.name()));
    pipeline
        .sql()
        .execute("CREATE TABLE t (id INT PRIMARY KEY, v INT, %s)".formatted(Source.STAMP));
    source.fill("t", ROWS);
    pipeline.start(
        pipeline
            .source()
            .with("capture", "poll")
            .with("ledger.dir", folder.toString())
            .with("ledger.memory.mb", "2"),
        pipeline.sink());
    pipeline.awaitCount("t", ROWS);

    source.stop();
    pipeline.sql().execute("UPDATE t SET v = 1 WHERE id = 5; DELETE FROM t WHERE id = 6");
    source.resume();
    source.awaitEqual("t");
    source.awaitSweep("t");
    assertThat(pipeline.worker().log())
        .contains(pipeline.topic("t") + " is read back from its checkpoint");
    assertThat(source.metric("t", "rows-fetched")).isLessThan(ROWS / 4);

    source.stop();
    try (Stream<Path> files = Files.walk(folder);
        var file =
            new RandomAccessFile(
                files.filter(Files::isRegularFile).findFirst().orElseThrow().toFile(), "rw")) {
      for (long at = 20_000; at < file.length() / 2; at += 4096) {
        file.seek(at);
        file.writeLong(at);
      }
    }
    pipeline.sql().execute("UPDATE t SET v = 2 WHERE id % 1000 = 7; DELETE FROM t WHERE id = 8");
    source.resume();
    source.awaitEqual("t");
    assertThat(pipeline.worker().log()).contains("Cannot use " + folder);
  }

  /** New keys are spread over the whole of each table. */
  private static void copyRows(Pipeline pipeline, String where, int offset) {
    String hex = "MD5(CONCAT(id, '-%d'))".formatted(offset);
    String random =
        pipeline.engine() == Engine.MYSQL
            ? "RPAD(CRC32(CONCAT(id, '-%d')) * 7919 + id, 32, 'f')".formatted(offset)
            : hex;
    String uuid =
        switch (pipeline.engine()) {
          case MYSQL -> "UNHEX(" + random + ")";
          case MARIADB -> "INSERT(INSERT(" + hex + ", 13, 1, '4'), 17, 1, '9')";
          case POSTGRESQL -> hex + "::uuid";
        };
    String text =
        "CONCAT(SUBSTRING('aBcD', CAST(id % 4 + 1 AS "
            + (pipeline.engine().isLikeMySql() ? "SIGNED" : "INT")
            + "), 1), "
            + random
            + ")";
    String rest = "id + %d, 0 FROM numbers %s".formatted(offset, where);
    pipeline.sql().execute("INSERT INTO texts (id, n, v) SELECT " + text + ", " + rest);
    pipeline.sql().execute("INSERT INTO uuids (id, n, v) SELECT " + uuid + ", " + rest);
    pipeline
        .sql()
        .execute("INSERT INTO pairs (shop, id, n, v) SELECT id % 23, " + text + ", " + rest);
  }
}
