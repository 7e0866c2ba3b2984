package io.rowsync.e2e.migration;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowsync.connect.ConnectorConfig;
import io.rowsync.connect.Json;
import io.rowsync.e2e.fixture.Cli;
import io.rowsync.e2e.fixture.InEachMode;
import io.rowsync.e2e.fixture.OnEachDatabase;
import io.rowsync.e2e.fixture.Pipeline;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;

/** A Logstash statement gives no row that Logstash would have held back. */
class HeldBackRowsIT {
  /** Conditions, each with the rows that it gives. */
  private static final String ANY_SERVER =
      """
      at > :sql_last_value AND at < NOW() | old lately now
      at > :sql_last_value | old lately now soon far
      at BETWEEN :sql_last_value AND NOW() | old lately now
      at BETWEEN :sql_last_value AND '2021-01-01' | old
      NOT (at <= :sql_last_value OR at >= CURRENT_TIMESTAMP) | old lately now
      at > :sql_last_value AND NOW() - INTERVAL '5' SECOND > at | old lately now
      at > :sql_last_value AND at < NOW() - INTERVAL '2' MINUTE | old lately now
      at > :sql_last_value AND at < NOW() - INTERVAL '86400' SECOND | old
      (at > :sql_last_value AND at < NOW()) OR id = 'draft' | old lately now draft
      at > GREATEST(:sql_last_value, '2021-01-01') AND at <= LOCALTIMESTAMP | lately now
      :sql_last_value IS NULL OR at > :sql_last_value | old lately now soon far
      (at, id) > (:sql_last_value, '') | old lately now soon far
      at > :sql_last_value AND at <= :sql_last_value + INTERVAL '1' DAY | old lately now soon far
      CAST(at AS DATE) >= :sql_last_value | old lately now soon far
      n > :sql_last_value | old now soon far
      n > :sql_last_value - 10 | old lately now soon far
      n > :sql_last_value AND n <= :sql_last_value + 1 | old now soon far
      n > :sql_last_value AND at <= :sql_last_value | old now
      id IN (SELECT id FROM post WHERE at > :sql_last_value AND at < NOW()) | old lately now
      """;

  private static final String MYSQL =
      """
      UNIX_TIMESTAMP(at) > :sql_last_value AND UNIX_TIMESTAMP(at) < UNIX_TIMESTAMP() - 5 | old lately now
      at > FROM_UNIXTIME(:sql_last_value) AND at < DATE_SUB(SYSDATE(), INTERVAL 30 SECOND) | old lately now
      at > :sql_last_value AND at < DATE_ADD(NOW(), INTERVAL -1 MINUTE) | old lately now
      at > :sql_last_value AND at < SUBDATE(NOW(), 1) | old
      TIMESTAMPDIFF(SECOND, :sql_last_value, at) > 0 | old lately now soon far
      """;

  private static final String POSTGRESQL =
      """
      at > :sql_last_value::timestamp AND at < now() - interval '5 seconds' | old lately now
      at > :sql_last_value AND at < clock_timestamp() - '1 min'::interval | old lately now
      at > :sql_last_value AND at < now() - interval '1 day' | old
      at > :sql_last_value AND extract(epoch from at::timestamptz) < extract(epoch from now()) - 5 | old lately now
      """;

  @TempDir Path folder;

  @OnEachDatabase
  void eachConditionGivesTheRowsOfAllRuns(Pipeline pipeline) {
    pipeline
        .sql()
        .execute(
            """
            CREATE TABLE post (id VARCHAR(9) PRIMARY KEY, at DATETIME, n INT);
            INSERT INTO post VALUES ('old', '2020-01-01', 1), ('lately', NOW() - INTERVAL 1 HOUR, 0),
              ('now', NOW(), 2), ('soon', NOW() + INTERVAL 1 HOUR, 3), ('far', '2099-01-01', 4),
              ('draft', NULL, NULL)""");
    Map<String, String> expected = new LinkedHashMap<>();
    ConnectorConfig source = pipeline.source().without("table.include.list");
    List<String> lines =
        (ANY_SERVER + (pipeline.engine().isLikeMySql() ? MYSQL : POSTGRESQL)).lines().toList();
    for (String line : lines) {
      String name = "d" + expected.size();
      expected.put(name, line);
      source =
          source.with(
              "documents." + name + ".query",
              "SELECT id FROM post WHERE " + line.substring(0, line.indexOf('|')));
    }
    var cli = new Cli(folder);
    String file = cli.write(source.with("documents", String.join(",", expected.keySet())));

    var hits =
        cli.run("preview", file, "--json", "-n", "9").succeeded().lines().map(Json::parse).toList();

    expected.forEach(
        (name, line) ->
            assertThat(hits)
                .filteredOn(hit -> hit.path("_index").asText().equals(pipeline.index(name)))
                .map(hit -> hit.path("_id").asText())
                .as(line)
                .containsExactlyInAnyOrder(line.substring(line.indexOf('|') + 2).split(" ")));
  }

  @InEachMode
  void aLaterRowWaitsAndAFreshOneNeverLeaves(Pipeline pipeline) {
    pipeline
        .sql()
        .execute(
            """
            CREATE TABLE post (id INT PRIMARY KEY, out_at DATETIME, KEY (out_at));
            CREATE TABLE note (id INT PRIMARY KEY, n INT, coarse DATETIME, fine DATETIME(6));
            INSERT INTO post VALUES (1, '2020-01-01'), (2, '2099-01-01');
            INSERT INTO note VALUES (1, 0, NOW(), NOW(6))""");
    String guarded = "SELECT id FROM post WHERE out_at > :sql_last_value AND out_at < NOW()";
    String notes = "SELECT n FROM note WHERE %1$s > :sql_last_value AND %1$s < %2$s";
    ConnectorConfig source =
        pipeline
            .source()
            .without("table.include.list")
            .with("documents", "post,coarse,fine,lagging")
            .with("documents.post.query", guarded)
            .with("documents.coarse.query", notes.formatted("coarse", "NOW()"))
            .with("documents.fine.query", notes.formatted("fine", "NOW()"))
            .with(
                "documents.lagging.query", notes.formatted("fine", "NOW() - INTERVAL '5' SECOND"));
    pipeline.start(source, pipeline.sink());
    pipeline.awaitDocuments("post", "{\"1\": {\"id\": 1}}");

    pipeline.sql().execute("INSERT INTO post VALUES (3, NOW() + INTERVAL 6 SECOND)");
    String early = "SELECT COUNT(*) FROM post WHERE id = 3 AND out_at > NOW(6) + INTERVAL 1 SECOND";
    pipeline
        .await()
        .until(
            () -> {
              pipeline.sql().execute("UPDATE note SET n = n + 1, coarse = NOW(6), fine = NOW(6)");
              return pipeline.written("post") > 1;
            });
    assertThat(pipeline.sql().number(early)).isZero();
    pipeline.awaitDocuments("post", "{\"1\": {\"id\": 1}, \"3\": {\"id\": 3}}");
    for (String name : List.of("coarse", "fine", "lagging")) {
      pipeline.awaitDocuments(
          name, "{\"1\": {\"n\": " + pipeline.sql().number("SELECT n FROM note") + "}}");
      assertThat(pipeline.topics().read(pipeline.topic(name)))
          .allSatisfy(record -> assertThat(record.value()).isNotNull());
    }

    // Another spelling of the query starts a load, which sends only the row that differs.
    pipeline.connect().update(source.with("documents.post.query", "SELECT id FROM post"));
    pipeline.awaitCount("post", 3);
    assertThat(pipeline.written("post")).isEqualTo(3);
  }
}
