package io.rowsync.e2e.source;

import io.rowsync.e2e.fixture.OnEachDatabase;
import io.rowsync.e2e.fixture.Pipeline;
import io.rowsync.e2e.fixture.Shop;
import io.rowsync.stack.Elasticsearch;
import io.rowsync.stack.Server;
import io.rowsync.stack.Worker;
import java.time.Duration;

class CrashIT {
  @OnEachDatabase(postgres = false)
  void deliversRowsThatWereReadWhileElasticsearchWasDownAndTheWorkerThenDied(Pipeline pipeline) {
    Elasticsearch elasticsearch = pipeline.use(pipeline.ownStack().elasticsearch(Elasticsearch.V7));
    Worker worker =
        pipeline.useOwnWorker(spec -> spec.withProperty("offset.flush.interval.ms", "200"));
    pipeline.sql().execute(Shop.ITEMS);
    pipeline.start();
    pipeline.awaitCount("item", 2);

    elasticsearch.stop();
    pipeline
        .sql()
        .execute("INSERT INTO item (name) SELECT CONCAT('o', n) FROM " + Shop.numbers(50));
    // Long enough for both connectors to commit offsets several times.
    pipeline.await().during(Duration.ofSeconds(2)).until(() -> pipeline.written("item") >= 52);
    worker.kill();
    Server.startAll(elasticsearch, worker);

    pipeline.awaitCount("item", 52);
  }
}
