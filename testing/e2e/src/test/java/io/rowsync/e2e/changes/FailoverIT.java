package io.rowsync.e2e.changes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowsync.e2e.fixture.Pipeline;
import io.rowsync.e2e.fixture.Shared;
import io.rowsync.stack.Worker;
import io.rowsync.stack.WorkerSpec;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A killed worker's task starts on another one, which has nothing on its disk. */
class FailoverIT {
  private static final int ROWS = 30_000;

  @Test
  void exactlyOnceSendsEachRowOnceAndFindsWhatChangedMeanwhile(Pipeline pipeline) {
    Source source = new Source(pipeline);
    pipeline.sql().execute("CREATE TABLE t (id INT PRIMARY KEY, v INT, " + Source.STAMP + ")");
    source.fill("t", ROWS);
    WorkerSpec spec =
        Shared.workerSpec(pipeline.name()).withProperty("exactly.once.source.support", "enabled");
    Worker first = pipeline.use(pipeline.ownStack().worker(Shared.broker(), spec));
    pipeline.start(
        pipeline
            .source()
            .with(
                Map.of(
                    "exactly.once.support",
                    "required",
                    "batch.max.rows",
                    "100",
                    "sweep.time.percent",
                    "50")));
    pipeline.await().pollInterval(Duration.ofMillis(20)).until(() -> source.written("t") > 1000);

    first.kill();
    assertThat(source.written("t")).as("records when the worker died").isLessThan(ROWS);
    pipeline
        .sql()
        .execute(
            "DELETE FROM t WHERE id=1; UPDATE t SET v=1, u='2001-01-01' WHERE id=2; UPDATE t SET v=1 WHERE id=3");
    pipeline.use(pipeline.ownStack().worker(Shared.broker(), spec));
    pipeline.start(pipeline.sink());

    pipeline.awaitCount("t", ROWS - 1);
    source.awaitValue("t", "2", 1);
    source.awaitValue("t", "3", 1);
    source.awaitValue("t", String.valueOf(ROWS), 0);
    pipeline
        .await()
        .untilAsserted(
            () -> {
              Map<String, Integer> times = new HashMap<>();
              pipeline
                  .topics()
                  .forEach(
                      pipeline.topic("t"),
                      record -> times.merge(new String(record.key(), UTF_8), 1, Integer::sum));
              assertThat(times).hasSize(ROWS);
              times.values().removeIf(count -> count == 1);
              assertThat(times).isEqualTo(Map.of("\"1\"", 2, "\"2\"", 2, "\"3\"", 2));
            });
    assertThat(pipeline.search().document(pipeline.index("t"), "1")).isEmpty();
  }
}
