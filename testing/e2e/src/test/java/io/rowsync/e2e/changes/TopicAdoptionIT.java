package io.rowsync.e2e.changes;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowsync.connect.ConnectorConfig;
import io.rowsync.e2e.fixture.InEachMode;
import io.rowsync.e2e.fixture.Pipeline;
import io.rowsync.stack.Broker;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.Test;

/** A topic that the sink's consumer had the broker create, before the source could. */
class TopicAdoptionIT {
  @InEachMode
  void theSinkMayComeFirst(Pipeline pipeline) throws Exception {
    Source source = new Source(pipeline);
    create(pipeline, "t");
    source.fill("t", 30);
    String topic = pipeline.topic("t");
    pipeline.start(sinkOf(pipeline, List.of("t")));
    try (Admin admin = pipeline.topics().admin()) {
      pipeline.await().until(() -> admin.listTopics().names().get().contains(topic));
      ConnectorConfig config = pipeline.source().with("topic.partitions", "3");
      assertThat(pipeline.connect().validate(config)).isEmpty();
      assertThat(settings(admin, topic).get("cleanup.policy").value()).isEqualTo("delete");

      pipeline.start(config);

      source.awaitEqual("t");
      assertAdopted(settings(admin, topic));
      assertThat(pipeline.topics().read(topic))
          .extracting(record -> record.partition())
          .containsOnly(0, 1, 2);
    }
  }

  @Test
  void bothMayComeAtOnce(Pipeline pipeline) throws Exception {
    Source source = new Source(pipeline);
    List<String> tables = IntStream.range(0, 8).mapToObj(i -> "t" + i).toList();
    for (String table : tables) {
      create(pipeline, table);
      source.fill(table, 2);
    }
    ConnectorConfig sink = sinkOf(pipeline, tables);
    ConnectorConfig config = pipeline.source().with("tasks.max", "2");
    pipeline.worker();

    var posted = CompletableFuture.runAsync(() -> pipeline.post(sink));
    pipeline.post(config);
    posted.get();

    try (Admin admin = pipeline.topics().admin()) {
      for (String table : tables) {
        source.awaitEqual(table);
        assertAdopted(settings(admin, pipeline.topic(table)));
      }
    }
  }

  @Test
  void aMissingRightIsNamedWithTheCommandToRunInstead(Pipeline pipeline) throws Exception {
    create(pipeline, "t");
    String topic = pipeline.topic("t");
    Broker guarded =
        pipeline
            .ownStack()
            .broker(
                Map.of(
                    "authorizer.class.name",
                    "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
                    "allow.everyone.if.no.acl.found",
                    "true"));
    guarded.start();
    try (Admin admin = Admin.create(Map.of("bootstrap.servers", guarded.bootstrapServers()))) {
      admin.createTopics(List.of(new NewTopic(topic, 1, (short) 1))).all().get();
      admin
          .createAcls(
              List.of(allow(topic, AclOperation.READ), allow(topic, AclOperation.DESCRIBE_CONFIGS)))
          .all()
          .get();
    }
    ConnectorConfig config =
        pipeline.source().with("kafka.bootstrap.servers", guarded.bootstrapServers());

    pipeline
        .await()
        .untilAsserted(
            () ->
                assertThat(pipeline.connect().validate(config).get("topic.prefix"))
                    .contains("AlterConfigs", topic + " --add-config cleanup.policy=compact,"));
    assertThat(
            pipeline.connect().validate(config.with("topic.partitions", "2")).get("topic.prefix"))
        .contains("Grant the source Alter on it", "--topic " + topic + " --partitions 2");
  }

  private static AclBinding allow(String topic, AclOperation operation) {
    return new AclBinding(
        new ResourcePattern(ResourceType.TOPIC, topic, PatternType.LITERAL),
        new AccessControlEntry("User:ANONYMOUS", "*", operation, AclPermissionType.ALLOW));
  }

  private static void create(Pipeline pipeline, String table) {
    pipeline.sql().execute("CREATE TABLE " + table + " (id INT PRIMARY KEY, v INT)");
  }

  /** Only a consumer that names its topics has them created. */
  private static ConnectorConfig sinkOf(Pipeline pipeline, List<String> tables) {
    return pipeline
        .sink()
        .without("topics.regex")
        .with("topics", String.join(",", tables.stream().map(pipeline::topic).toList()));
  }

  private static Config settings(Admin admin, String topic) throws Exception {
    var resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
    return admin.describeConfigs(List.of(resource)).all().get().get(resource);
  }

  private static void assertAdopted(Config settings) {
    assertThat(settings.get("cleanup.policy").value()).isEqualTo("compact");
    assertThat(settings.get("delete.retention.ms").value()).isEqualTo("2592000000");
    assertThat(settings.get("min.compaction.lag.ms").value()).isEqualTo("3600000");
    assertThat(settings.get("max.message.bytes").value()).isEqualTo("33554432");
  }
}
