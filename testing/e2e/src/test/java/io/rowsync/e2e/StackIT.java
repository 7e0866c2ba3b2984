package io.rowsync.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowsync.e2e.fixture.OnEachDatabase;
import io.rowsync.e2e.fixture.Pipeline;
import io.rowsync.e2e.fixture.Shared;
import io.rowsync.stack.Database;
import io.rowsync.stack.Elasticsearch;
import io.rowsync.stack.Engine;
import io.rowsync.stack.Sql;
import io.rowsync.stack.Stack;
import java.sql.SQLException;
import java.util.Map;
import javax.management.ObjectName;
import org.junit.jupiter.api.Test;

/** The other tests mean little unless the servers are what they claim and really fail when told. */
class StackIT {
  @OnEachDatabase
  void runsTheDatabaseThatWasAskedFor(Pipeline pipeline) {
    String version = pipeline.sql().query("SELECT VERSION() AS v").get(0).get("v");

    assertThat(version.contains("PostgreSQL")).isEqualTo(pipeline.engine() == Engine.POSTGRESQL);
    assertThat(version.contains("MariaDB")).isEqualTo(pipeline.engine() == Engine.MARIADB);
  }

  @Test
  void freezesKillsRestartsAndCleansUp(Pipeline pipeline) throws SQLException {
    Stack stack = pipeline.ownStack();
    Database database = pipeline.use(stack.database(Engine.MARIADB));
    pipeline.sql().execute("CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (7)");
    pipeline.sql().connection().setNetworkTimeout(Runnable::run, 500);

    database.freeze();
    assertThatThrownBy(() -> pipeline.sql().execute("DO 1")).hasRootCauseMessage("Read timed out");
    database.kill();
    database.start();
    try (Sql sql = database.connect(pipeline.name())) {
      assertThat(sql.number("SELECT id FROM t")).isEqualTo(7);
    }

    ProcessHandle process = ProcessHandle.of(database.pid()).orElseThrow();
    stack.close();
    assertThat(process.isAlive()).isFalse();
    assertThat(stack.folder()).doesNotExist();
  }

  @Test
  void aServerThatCannotStartSaysWhy(Pipeline pipeline) {
    Database database = pipeline.ownStack().database(Engine.MARIADB, "--no-such-option");

    assertThatThrownBy(database::start)
        .hasMessageContainingAll("MariaDB ended while starting", "--no-such-option");
  }

  @Test
  void readsAWorkersMetrics() throws Exception {
    try (var jmx = Shared.worker().jmx()) {
      var metrics = new ObjectName("kafka.connect:type=connect-worker-metrics");
      assertThat(jmx.getMBeanServerConnection().getAttribute(metrics, "task-count"))
          .isInstanceOf(Double.class);
    }
  }

  @Test
  void readsMoreDocumentsThanFitOnAPage(Pipeline pipeline) {
    pipeline
        .search()
        .http()
        .post("/" + pipeline.index("t") + "/_bulk", "{\"index\":{}}\n{}\n".repeat(5_001));

    assertThat(pipeline.documents("t")).hasSize(5_001);
    assertThat(pipeline.documents("missing")).isEmpty();
  }

  @Test
  void elasticsearch7HasJoinFields(Pipeline pipeline) {
    pipeline.use(Shared.elasticsearch(Elasticsearch.V7));
    var join = Map.of("type", "join", "relations", Map.of("item", "tag"));
    pipeline
        .search()
        .http()
        .put(
            "/" + pipeline.index("t"),
            Map.of("mappings", Map.of("properties", Map.of("kind", join))));

    assertThat(pipeline.search().mapping(pipeline.index("t")).at("/kind/type").asText())
        .isEqualTo("join");
  }
}
