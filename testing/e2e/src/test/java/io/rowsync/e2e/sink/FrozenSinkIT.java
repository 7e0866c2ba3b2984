package io.rowsync.e2e.sink;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowsync.e2e.fixture.Pipeline;
import java.time.Duration;
import java.util.Map;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;

class FrozenSinkIT {
  @Test
  void aTaskThatWakesUpDoesNotBringBackWhatItsSuccessorDeleted(Pipeline pipeline) throws Exception {
    var worker = pipeline.useOwnWorker(spec -> spec);
    var rig = new SinkRig(pipeline);
    rig.send(rig.record("gone", 1, "n=l", "{\"n\":1}"));
    try (var proxy = new FaultProxy(rig.url);
        var admin = pipeline.topics().admin()) {
      proxy.inject(bulk -> bulk.refuse(503));
      pipeline.start(
          rig.config()
              .with("connection.url", proxy.url())
              .with("retry.backoff.ms", "30000")
              .with("consumer.override.session.timeout.ms", "35000"));
      pipeline.await().until(() -> rig.metric("last-retry-status") == 503);

      worker.freeze();
      // What a successor leaves behind, once Elasticsearch has forgotten the delete.
      rig.send(rig.tombstone("gone", 2), rig.record("last", 3, "n=l", "{\"n\":3}"));
      var afterDelete = Map.of(new TopicPartition(rig.topic, 0), new OffsetAndMetadata(2));
      // The broker allows this once the session has expired, which outlasts the task's lease.
      Awaitility.await()
          .atMost(Duration.ofMinutes(2))
          .ignoreExceptions()
          .untilAsserted(
              () ->
                  admin
                      .alterConsumerGroupOffsets("connect-" + rig.name(), afterDelete)
                      .all()
                      .get());
      proxy.heal();
      worker.thaw();

      pipeline.await().until(() -> rig.search.document(rig.topic, "last").isPresent());
      assertThat(rig.search.documents(rig.topic)).containsOnlyKeys("last");
    }
  }
}
