package io.rowsync.e2e.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowsync.e2e.fixture.Pipeline;
import io.rowsync.stack.StackException;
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
        .isInstanceOf(StackException.class)
        .hasMessageContaining("Did you mean 'write.method'?");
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
