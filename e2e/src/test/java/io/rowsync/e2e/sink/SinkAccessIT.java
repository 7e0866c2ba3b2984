package io.rowsync.e2e.sink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowsync.e2e.fixture.Pipeline;
import io.rowsync.stack.Elasticsearch;
import io.rowsync.stack.StackException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Map;
import java.util.stream.IntStream;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import org.junit.jupiter.api.Test;

class SinkAccessIT {
  private static final String PASSWORD = "pässword-1";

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

  @Test
  void indexPrivilegesSufficeAndTooLargeARequestIsSplit(Pipeline pipeline) throws Exception {
    Elasticsearch secured =
        pipeline.use(
            pipeline
                .ownStack()
                .elasticsearch(
                    Elasticsearch.V8,
                    Map.of("xpack.security.enabled", "true", "http.max_content_length", "100kb")));
    addUsers(secured.logFile().resolveSibling("home").resolve("config"), pipeline.topic("docs"));
    var rig = new SinkRig(pipeline);
    var anonymous = rig.configWithDeadLetters();
    var config =
        anonymous.with("connection.username", "sink").with("connection.password", PASSWORD);
    var connect = pipeline.connect();
    pipeline.await().untilAsserted(() -> assertThat(connect.validate(config)).isEmpty());
    assertThat(connect.validate(anonymous)).containsOnlyKeys("connection.username");
    assertThat(connect.validate(config.with("connection.password", "wrong")))
        .containsOnlyKeys("connection.password");
    assertThat(connect.validate(config.with("index", "forbidden")).get("connection.username"))
        .contains("forbidden", "privileges");
    rig.send(
        IntStream.range(0, 300)
            .mapToObj(
                n ->
                    rig.record(
                        "" + n,
                        1,
                        "t=t;tags=*(n=l)",
                        "{\"t\":\"%s\"}".formatted("x".repeat(n == 150 ? 900_000 : 9000)))));

    pipeline.start(config);

    rig.awaitCommitted(300);
    assertThat(rig.metric("documents-written-total")).isEqualTo(299);
    assertThat(rig.deadLetters()).singleElement().asString().contains("id '150'", "HTTP 413");

    connect.update(config.with("connection.username", "writer").with("schema.ignore", "true"));
    rig.send(rig.record("last", 1, "t=t", "{\"t\":\"x\"}"));
    rig.awaitCommitted(301);
    assertThat(rig.deadLetters()).hasSize(1);
    assertThat(pipeline.worker().logFile())
        .content()
        .doesNotContain(PASSWORD, "ClosedSelectorException");
  }

  /** The server reloads these files while it runs. */
  private static void addUsers(Path config, String index) throws Exception {
    String salt = "saltsalt";
    byte[] key =
        SecretKeyFactory.getInstance("PBKDF2WithHmacSHA512")
            .generateSecret(
                new PBEKeySpec(PASSWORD.toCharArray(), salt.repeat(4).getBytes(UTF_8), 1000, 256))
            .getEncoded();
    var base64 = Base64.getEncoder();
    Files.writeString(
        config.resolve("roles.yml"),
        "sink:\n  indices:\n    - names: ['%s']\n      privileges: [write, manage]\nwriter:\n  indices:\n    - names: ['%<s']\n      privileges: [write]\n"
            .formatted(index));
    Files.writeString(config.resolve("users_roles"), "sink:sink\nwriter:writer\n");
    Files.writeString(
        config.resolve("users"),
        "sink:{PBKDF2}1000$%1$s$%2$s\nwriter:{PBKDF2}1000$%1$s$%2$s\n"
            .formatted(
                base64.encodeToString(salt.repeat(4).getBytes(UTF_8)), base64.encodeToString(key)));
  }
}
