package io.rowsync.e2e.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowsync.e2e.fixture.Cli;
import io.rowsync.e2e.fixture.Pipeline;
import java.io.File;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The topics of {@code rowsync run} under changes that never end. */
class StateFolderIT {
  private static final int ROWS = 8000;
  private static final int ROUNDS = 3;

  @TempDir Path folder;

  @Test
  void staysWithinThreeTimesItsDocumentsAndCanStillFillAnIndex(Pipeline pipeline) {
    pipeline
        .sql()
        .execute(
            """
            CREATE TABLE t (id INT PRIMARY KEY, v INT, text VARCHAR(64),
              u TIMESTAMP(6) NOT NULL DEFAULT NOW(6) ON UPDATE NOW(6), KEY (u));
            INSERT INTO t (id, v, text) SELECT seq, 0, SHA2(seq, 256) FROM seq_1_to_%d"""
                .formatted(ROWS));
    Cli cli = new Cli(folder);
    cli.write(pipeline.source());
    cli.write(pipeline.sink());
    cli.run("run", ".", "--once").succeeded();
    long loaded = topicBytes(pipeline);
    assertThat(loaded).isGreaterThan(ROWS * 64L);

    // In batches of a few, as single changes travel, records take several times the room.
    cli.write(pipeline.source().with("producer.override.batch.size", "1000"));
    try (Cli.Running run = cli.start("run", ".")) {
      run.awaitOutput("Following changes");
      for (int round = 1; round <= ROUNDS; round++) {
        pipeline.sql().execute("UPDATE t SET v = %d WHERE (id + %<d) %% 7 > 0".formatted(round));
        pipeline.sql().update("DELETE FROM t WHERE id = ?", round);
        awaitEqual(pipeline);
      }
      pipeline.await().untilAsserted(() -> assertThat(topicBytes(pipeline)).isLessThan(2 * loaded));
      assertThat(run.output()).doesNotContain("warning");
    }

    pipeline.search().deleteIndex(pipeline.index("t"));
    pipeline.sql().execute("DELETE FROM t WHERE id = 100");
    cli.write(pipeline.source());
    assertThat(cli.run("run", ".", "--once").succeeded()).contains("Caught up: 7,996 documents.");
    awaitEqual(pipeline);
    assertThat(topicBytes(pipeline)).isLessThan(2 * loaded);
    assertThat(folder.resolve(".rowsync/ledger")).isDirectoryRecursivelyContaining("glob:**.db");
  }

  private static void awaitEqual(Pipeline pipeline) {
    Map<String, String> rows = new TreeMap<>();
    pipeline
        .sql()
        .query("SELECT id, v FROM t")
        .forEach(row -> rows.put(row.get("id"), row.get("v")));
    pipeline
        .await()
        .until(
            () -> {
              Map<String, String> indexed = new TreeMap<>();
              pipeline.documents("t").forEach((id, one) -> indexed.put(id, one.path("v").asText()));
              return indexed.equals(rows);
            });
  }

  /** The indexes of an open segment are sparse files, and left out. */
  private long topicBytes(Pipeline pipeline) {
    File partition = folder.resolve(".rowsync/kafka/" + pipeline.topic("t") + "-0").toFile();
    return Stream.of(partition.listFiles())
        .filter(file -> file.getName().contains(".log"))
        .mapToLong(File::length)
        .sum();
  }
}
