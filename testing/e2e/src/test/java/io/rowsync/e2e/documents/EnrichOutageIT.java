package io.rowsync.e2e.documents;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowsync.e2e.fixture.Pipeline;
import io.rowsync.e2e.fixture.Shop;
import io.rowsync.stack.Database;
import io.rowsync.stack.Engine;
import io.rowsync.stack.Sql;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Enrich in a worker, on the sink, while the database that it asks is down. */
class EnrichOutageIT {
  private static final String RETRY = "A lookup failed, and is tried again";

  @Test
  void recordsWaitForTheDatabaseEvenWhereErrorsAreTolerated(Pipeline pipeline) {
    Database lookups = pipeline.ownStack().database(Engine.MARIADB);
    lookups.start();
    try (Sql sql = lookups.createDatabase("lookups")) {
      sql.execute(
          "CREATE TABLE note (item_id INT, text TEXT); INSERT INTO note VALUES (1, 'a'), (2, 'b'), (3, 'c')");
    }
    pipeline.sql().execute(Shop.ITEMS);
    pipeline.start(
        Items.source(pipeline, "item.query = SELECT id FROM item"),
        pipeline
            .sink()
            .with(
                Map.of(
                    "errors.tolerance", "all",
                    "transforms", "notes",
                    "transforms.notes.type", "io.rowsync.transforms.Enrich",
                    "transforms.notes.connection.url", lookups.url("lookups"),
                    "transforms.notes.connection.user", Database.READER,
                    "transforms.notes.connection.password", lookups.password(),
                    "transforms.notes.query", "SELECT text FROM note WHERE item_id = :id",
                    "transforms.notes.target", "notes")));
    pipeline.awaitCount("item", 2);

    lookups.kill();
    pipeline.sql().execute("INSERT INTO item (id) VALUES (3); DELETE FROM item WHERE id = 2");
    pipeline
        .await()
        .until(
            () ->
                pipeline.worker().log().lines().filter(line -> line.contains(RETRY)).count() >= 3);
    assertThat(pipeline.documents("item")).doesNotContainKey("3");
    lookups.start();

    pipeline.awaitDocuments(
        "item",
        """
        {"1":{"id":1,"notes":[{"text":"a"}]},"3":{"id":3,"notes":[{"text":"c"}]}}""");
    assertThat(pipeline.search().mapping(pipeline.index("item")).at("/notes/type").asText())
        .isEqualTo("nested");
    assertThat(pipeline.worker().log()).doesNotContain(lookups.password());
  }
}
