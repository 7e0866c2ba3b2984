package io.rowsync.e2e.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowsync.connect.ConnectorConfig;
import io.rowsync.connect.Json;
import io.rowsync.connect.ServerException;
import io.rowsync.e2e.fixture.Pipeline;
import org.junit.jupiter.api.Test;

class SinkAccessIT {
  @Test
  void validationPinsEachErrorToItsKey(Pipeline pipeline) throws Exception {
    var rig = new SinkRig(pipeline);
    var connect = pipeline.connect();
    String closedPort;
    try (var proxy = new FaultProxy(rig.url)) {
      closedPort = proxy.url();
    }

    assertThat(connect.validate(rig.config().with("type.name", "_doc").with("linger.ms", "5")))
        .isEmpty();
    assertThat(connect.validate(rig.config().with("connection.url", closedPort)))
        .hasEntrySatisfying(
            "connection.url", error -> assertThat(error).contains("No answer from", closedPort));
    assertThat(
            connect
                .validate(rig.config().with("connection.url", pipeline.worker().url()))
                .get("connection.url"))
        .contains("not Elasticsearch");
    assertThat(
            connect.validate(
                rig.config().with("write.metod", "upsert").with("kerberos.keytab.path", "k")))
        .containsOnlyKeys("write.metod", "kerberos.keytab.path")
        .containsEntry("write.metod", "write.metod is not a setting. Did you mean 'write.method'?");
    assertThatThrownBy(() -> pipeline.post(rig.config().with("write.metod", "upsert")))
        .isInstanceOf(ServerException.class)
        .hasMessageContaining("Did you mean 'write.method'?");
  }

  @Test
  void aConfigForConfluentsSinkWorksWithOnlyTheClassChanged(Pipeline pipeline) {
    var rig = new SinkRig(pipeline);
    rig.send(
        rig.keyed("a", 0, null, "{\"n\":1}"),
        rig.keyed("a", 0, null, "{\"m\":2}"),
        rig.keyed("b", 0, null, "{\"n\":1}"),
        rig.keyed("b", 0, null, null));
    String file =
        """
        {"name": "%s", "config": {
          "connector.class": "io.rowsync.sink.IndexSinkConnector", "tasks.max": "1",
          "topics": "%s", "connection.url": "%s", "type.name": "_doc",
          "key.ignore": "false", "schema.ignore": "true", "write.method": "UPSERT",
          "behavior.on.null.values": "DELETE", "behavior.on.malformed.documents": "WARN",
          "drop.invalid.message": "true", "batch.size": "500", "max.in.flight.requests": "1",
          "max.buffered.records": "5000", "linger.ms": "100", "flush.timeout.ms": "60000",
          "flush.synchronously": "true", "max.retries": "10", "retry.backoff.ms": "500",
          "connection.timeout.ms": "30000", "read.timeout.ms": "60000",
          "elastic.security.protocol": "PLAINTEXT", "data.stream.type": "NONE",
          "key.converter": "org.apache.kafka.connect.storage.StringConverter",
          "value.converter": "org.apache.kafka.connect.json.JsonConverter",
          "value.converter.schemas.enable": "false"}}"""
            .formatted(rig.name(), rig.topic, rig.url);

    pipeline.start(Json.MAPPER.convertValue(Json.parse(file), ConnectorConfig.class));

    rig.awaitCommitted(4);
    rig.awaitDocuments("{\"a\":{\"n\":1,\"m\":2}}");
  }

  @Test
  void anApiKeyIsSentWithEveryRequest(Pipeline pipeline) throws Exception {
    var rig = new SinkRig(pipeline);
    rig.send(rig.record("1", 1, "n=l", "{\"n\":1}"));
    try (var proxy = new FaultProxy(rig.url)) {
      pipeline.start(
          rig.config().with("connection.url", proxy.url()).with("connection.api.key", "id:key"));

      rig.awaitCount(1);
      assertThat(proxy.authorizations).containsExactly("ApiKey aWQ6a2V5");
    }
  }
}
