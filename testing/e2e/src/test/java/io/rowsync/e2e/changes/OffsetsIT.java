package io.rowsync.e2e.changes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rowsync.connect.ConnectClient;
import io.rowsync.e2e.fixture.Pipeline;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What is stored about a source: its offsets and its topic. */
class OffsetsIT {
  private static final String TABLE =
      "CREATE TABLE t (id INT PRIMARY KEY, v INT, "
          + Source.STAMP
          + "); INSERT INTO t (id, v) VALUES (1,0),(2,0),(3,0)";

  @Test
  void offsetsCanBeReadChangedAndReset(Pipeline pipeline) {
    Source source = new Source(pipeline);
    String offsets = "/connectors/" + source.name() + "/offsets";
    ConnectClient connect = pipeline.connect();
    pipeline.sql().execute(TABLE);
    pipeline.start(
        pipeline.source().with("capture", "poll").with("sweep.time.percent", "0"), pipeline.sink());
    source.awaitEqual("t");
    pipeline.await().until(() -> source.offset("t").path("loaded").asBoolean());
    source.stop();

    // Stamped long ago, so only a cursor that is set back finds it.
    pipeline.sql().execute("UPDATE t SET v=1, u='2001-01-01' WHERE id=1");
    ObjectNode offset = (ObjectNode) source.offset("t");
    assertThat(offset.path("cursor.t.u").asText()).endsWith(":3");
    var misspelt = change(offset.deepCopy().put("loded", true));
    assertThatThrownBy(() -> connect.request("PATCH", offsets, misspelt))
        .hasMessageContaining("Did you mean 'loaded'");
    connect.request("PATCH", offsets, change(offset.put("cursor.t.u", "2000-01-01:0")));
    source.resume();
    source.awaitEqual("t");
    assertThat(source.written("t")).isEqualTo(4);

    source.stop();
    pipeline.sql().execute("DELETE FROM t WHERE id=3");
    connect.request("DELETE", offsets, null);
    source.resume();
    source.awaitEqual("t");
    assertThat(source.written("t")).as("two documents again, and one delete").isEqualTo(7);
  }

  @Test
  void aDeletedTopicIsCreatedAndFilledAgain(Pipeline pipeline) throws Exception {
    Source source = new Source(pipeline);
    pipeline.sql().execute(TABLE);
    pipeline.start(pipeline.source());
    pipeline.await().until(() -> source.written("t") == 3);
    String topic = pipeline.topic("t");

    try (var admin = pipeline.topics().admin()) {
      var firstId = admin.describeTopics(List.of(topic)).allTopicNames().get().get(topic).topicId();
      admin.deleteTopics(List.of(topic)).all().get();
      pipeline
          .await()
          .ignoreExceptions()
          .until(
              () ->
                  !admin
                      .describeTopics(List.of(topic))
                      .allTopicNames()
                      .get()
                      .get(topic)
                      .topicId()
                      .equals(firstId));
      pipeline.start(pipeline.sink());
      source.awaitEqual("t");

      var resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
      var config = admin.describeConfigs(List.of(resource)).all().get().get(resource);
      assertThat(config.get("cleanup.policy").value()).isEqualTo("compact");
      assertThat(config.get("min.compaction.lag.ms").value()).isEqualTo("3600000");
      assertThat(config.get("delete.retention.ms").value())
          .isEqualTo(String.valueOf(Duration.ofDays(30).toMillis()));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          compact,delete | 2592000000 | 3600000 | cleanup.policy=compact
          compact        | 86400000   | 7200000 | delete.retention.ms=2592000000
          compact        | 9000000000 | 0       | min.compaction.lag.ms=3600000
          delete         | 86400000   | 0       | cleanup.policy=compact,delete.retention.ms=2592000000,min.compaction.lag.ms=3600000
          """)
  void aTopicThatDropsRecordsTooSoonIsRefusedWithTheFix(
      String policy, String deletes, String replaced, String fix, Pipeline pipeline)
      throws Exception {
    pipeline.sql().execute(TABLE);
    createTopic(pipeline, "t", policy, deletes, replaced);
    writeTo(pipeline, "t");

    pipeline
        .await()
        .untilAsserted(
            () ->
                assertThat(pipeline.connect().validate(pipeline.source()).get("topic.prefix"))
                    .endsWith("--entity-name " + pipeline.topic("t") + " --add-config " + fix));
  }

  @Test
  void aTaskTakesAFitTopicAndAnyHeartbeatTopicButNoUnfitOne(Pipeline pipeline) throws Exception {
    Source source = new Source(pipeline);
    pipeline.sql().execute(TABLE);
    createTopic(pipeline, "t", "compact", "2592000000", "3600000");
    createTopic(pipeline, "beats", "delete", "0", "0");
    createTopic(pipeline, "later", "compact", "86400000", "3600000");
    writeTo(pipeline, "later");
    pipeline.start(
        pipeline
            .source()
            .with("heartbeat.topic", pipeline.topic("beats"))
            .with("table.poll.interval.ms", "300"));
    pipeline.await().until(() -> source.written("t") >= 3 && source.written("beats") > 0);

    pipeline.sql().execute("CREATE TABLE later (id INT PRIMARY KEY)");

    assertThat(source.awaitFailure())
        .contains(pipeline.topic("later") + " --add-config delete.retention.ms=2592000000");
  }

  @Test
  void aChangedTransformSendsEverythingAgain(Pipeline pipeline) {
    Source source = new Source(pipeline);
    pipeline.sql().execute(TABLE);
    pipeline.start();
    source.awaitEqual("t");

    pipeline
        .connect()
        .update(
            pipeline
                .source()
                .with(
                    Map.of(
                        "transforms",
                        "drop",
                        "transforms.drop.type",
                        "org.apache.kafka.connect.transforms.ReplaceField$Value",
                        "transforms.drop.exclude",
                        "u")));

    pipeline.awaitDocuments(
        "t", "{\"1\":{\"id\":1,\"v\":0},\"2\":{\"id\":2,\"v\":0},\"3\":{\"id\":3,\"v\":0}}");
  }

  @Test
  void aConnectorOnAnotherDatabaseCannotTakeATopicOver(Pipeline pipeline) {
    Source source = new Source(pipeline);
    pipeline.sql().execute(TABLE);
    String otherDatabase = pipeline.name() + "_2";
    try (var other = pipeline.database().createDatabase(otherDatabase)) {
      other.execute("CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (9)");
    }
    pipeline.start(
        pipeline
            .source()
            .named(otherDatabase)
            .with("connection.url", pipeline.database().url(otherDatabase)));
    pipeline.await().until(() -> source.written("t") == 1);

    pipeline.post(pipeline.source());

    assertThat(source.awaitFailure()).contains("from another connector and another database");
    assertThat(source.written("t")).isOne();
    assertThat(pipeline.connect().failure(otherDatabase)).isEmpty();
  }

  @Test
  void aRenamedDocumentDeletesTheIdsThatItNoLongerGives(Pipeline pipeline) {
    pipeline.sql().execute(TABLE);
    var base = pipeline.source().without("table.include.list");
    pipeline.start(
        base.with(
            Map.of(
                "documents",
                "a",
                "documents.a.topic",
                "t",
                "documents.a.query",
                "SELECT v FROM t")),
        pipeline.sink());
    pipeline.awaitCount("t", 3);

    pipeline
        .connect()
        .update(
            base.with(
                Map.of(
                    "documents",
                    "b",
                    "documents.b.topic",
                    "t",
                    "documents.b.query",
                    "SELECT v FROM t WHERE id = 2")));

    pipeline.awaitDocuments("t", "{\"2\":{\"v\":0}}");
  }

  private static Map<String, Object> change(JsonNode offset) {
    return Map.of(
        "offsets", List.of(Map.of("partition", Map.of("document", "t"), "offset", offset)));
  }

  private static void writeTo(Pipeline pipeline, String table) throws Exception {
    try (var producer = pipeline.topics().producer()) {
      producer.send(new ProducerRecord<>(pipeline.topic(table), new byte[1], new byte[1])).get();
    }
  }

  private static void createTopic(
      Pipeline pipeline, String table, String policy, String deletes, String replaced)
      throws Exception {
    var settings =
        Map.of(
            "cleanup.policy",
            policy,
            "delete.retention.ms",
            deletes,
            "min.compaction.lag.ms",
            replaced);
    var topic = new NewTopic(pipeline.topic(table), 1, (short) 1).configs(settings);
    try (var admin = pipeline.topics().admin()) {
      admin.createTopics(List.of(topic)).all().get();
    }
  }
}
