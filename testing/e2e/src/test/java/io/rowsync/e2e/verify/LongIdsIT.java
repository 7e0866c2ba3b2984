package io.rowsync.e2e.verify;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowsync.e2e.fixture.Cli;
import io.rowsync.e2e.fixture.InEachMode;
import io.rowsync.e2e.fixture.Pipeline;
import io.rowsync.e2e.fixture.Shared;
import io.rowsync.record.DocumentIds;
import io.rowsync.stack.Elasticsearch;
import io.rowsync.stack.Sql;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Keys of 600 bytes, which differ only beyond the part that the index's id keeps. */
class LongIdsIT {
  private static final String FIRST = "长".repeat(199) + "一";
  private static final String SECOND = "长".repeat(199) + "二";
  private static final String ITEMS =
      "CREATE TABLE item (code VARCHAR(200) PRIMARY KEY, v INT); INSERT INTO item VALUES ('%s', 1), ('%s', 2);"
          .formatted(FIRST, SECOND);

  @TempDir Path folder;

  @InEachMode
  void aChildIsJoinedToItsParentsShortId(Pipeline pipeline) {
    pipeline.use(Shared.elasticsearch(Elasticsearch.V7));
    Sql sql = pipeline.sql();
    sql.execute(
        ITEMS
            + "CREATE TABLE tag (id INT PRIMARY KEY, code VARCHAR(200)); INSERT INTO tag VALUES (1, '%s')"
                .formatted(FIRST));
    var checker = new Checker(pipeline, folder);
    checker.define(Map.of("item", "SELECT v FROM item", "tag", "SELECT id FROM tag"));
    checker.source =
        checker
            .source
            .with("documents.item.join.field", "relation")
            .with("documents.tag.join.field", "relation")
            .with("documents.tag.join.parent", "code");
    checker.sink = checker.sink.with("index.settings", "{\"number_of_shards\": 5}");
    pipeline.start(checker.source, checker.sink);
    awaitParentOfTag(pipeline, FIRST);

    sql.execute("UPDATE tag SET code = '%s'; DELETE FROM item WHERE v = 1".formatted(SECOND));

    awaitParentOfTag(pipeline, SECOND);
    pipeline.awaitCount("item", 2);
    assertThat(checker.findings(0)).isEmpty();
  }

  @Test
  void verifyAndPreviewGoByTheShortId(Pipeline pipeline) {
    Sql sql = pipeline.sql();
    sql.execute(ITEMS);
    String first = DocumentIds.fitting(FIRST);
    String second = DocumentIds.fitting(SECOND);
    assertThat(
            sql.query(
                "SELECT CONCAT(LEFT(code, 100), '#', SHA2(code, 256)) id FROM item ORDER BY v"))
        .extracting(row -> row.get("id"))
        .containsExactly(first, second);
    var checker = new Checker(pipeline, folder);
    assertThat(checker.cli.run("preview", checker.cli.write(checker.source)).succeeded())
        .contains("\"_id\":\"" + first + "\"");

    assertThat(checker.findings(0, "--repair"))
        .containsExactlyInAnyOrder("missing " + first, "missing " + second);
    assertThat(checker.findings(0)).isEmpty();

    sql.execute("UPDATE item SET v = 3 WHERE v = 2; DELETE FROM item WHERE v = 1");

    assertThat(checker.findings(1, "--where", "v = 3"))
        .containsExactly("stale " + second + " in v");
    assertThat(checker.findings(0, "--repair"))
        .containsExactlyInAnyOrder("extra " + first, "stale " + second + " in v");
    assertThat(checker.values("v")).isEqualTo(Map.of(second, "3"));
  }

  @Test
  void aRepairKeepsADocumentWhoseRowCameAfterTheScan(Pipeline pipeline) {
    Sql sql = pipeline.sql();
    sql.execute(ITEMS);
    var checker = new Checker(pipeline, folder);
    assertThat(checker.findings(0, "--repair")).hasSize(2);
    sql.execute("DELETE FROM item WHERE v = 1");

    try (Cli.Running verify = checker.cli.start(checker.arguments("--repair", "--wait", "8"))) {
      verify.awaitOutput("to look at again");
      sql.execute("INSERT INTO item VALUES ('%s', 1)".formatted(FIRST));

      assertThat(verify.awaitExit().succeeded()).isEmpty();
    }
    assertThat(checker.values("v"))
        .containsOnlyKeys(DocumentIds.fitting(FIRST), DocumentIds.fitting(SECOND));
  }

  private static void awaitParentOfTag(Pipeline pipeline, String code) {
    String withChild = "{\"has_child\":{\"type\":\"tag\",\"query\":{\"match_all\":{}}}}";
    pipeline.await().until(() -> pipeline.documents("item").containsKey("tag:1"));
    pipeline
        .await()
        .untilAsserted(
            () ->
                assertThat(pipeline.search().search(pipeline.index("item"), withChild))
                    .containsOnlyKeys(DocumentIds.fitting(code)));
  }
}
