package io.rowsync.sink.config;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowsync.elasticsearch.ConnectionConfig;
import io.rowsync.sink.IndexSinkConnector;
import io.rowsync.sink.Samples;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.kafka.common.config.ConfigValue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
  @ParameterizedTest
  @CsvSource({
    "connection.url, localhost:9200, http://localhost:9200",
    "connection.url, http://elastic:hunter2@host, connection.password",
    "connection.url, 'http://a/x,http://b/y', same path",
    "connection.url, http://host:port, http://localhost:9200",
    "connection.url, '', must name a node",
    "index, Items, lower case",
    "index, %{type}, ${topic}",
    "write.method, merge, UPSERT",
    "connection.api.key, ApiKey abc, no spaces",
    "connection.user, elastic, connection.username",
    "Write_Method, upsert, 'write.method'",
    "data.stream.type, LOGS, data streams",
    "elastic.https.ssl.truststore.location, /t.jks, NoSuchFile",
    "connection.header.Content-Type, text/plain, itself",
    "connection.header.X-Token, hunter2é, ASCII",
    "proxy.host, http://u:hunter2@proxy, host alone",
    "document.id, ${id}, %{field}",
    "index.mappings, [], JSON object",
    "elastic.security.protocol, SSL, https",
    "external.version.header, v, not supported"
  })
  void aBadSettingIsRefusedByNameBeforeConnecting(String key, String value, String advice) {
    List<ConfigValue> values =
        new IndexSinkConnector().validate(Samples.settings(key, value)).configValues();

    assertThat(values)
        .filteredOn(setting -> !setting.errorMessages().isEmpty())
        .singleElement()
        .satisfies(
            setting -> {
              assertThat(setting.name()).isEqualTo(key);
              assertThat(setting.errorMessages().toString())
                  .contains(key, advice)
                  .doesNotContain("hunter2");
            });
  }

  @Test
  void confluentKeysThatChangeNothingAreAccepted() {
    var settings =
        Samples.settings(
            "data.stream.type",
            "NONE",
            "proxy.port",
            "8080",
            "proxy.host",
            "",
            "type.name",
            "_doc");

    assertThat(ConfluentKeys.refused(settings)).isEmpty();
  }

  @Test
  void theManualListsEverySetting() throws IOException {
    String manual = Files.readString(Path.of("../docs/sink.md"));

    assertThat(SinkKeys.definition().names())
        .filteredOn(key -> !key.startsWith(ConnectionConfig.TLS_PREFIX))
        .allSatisfy(key -> assertThat(manual).contains("| `" + key + "` |"));
  }
}
