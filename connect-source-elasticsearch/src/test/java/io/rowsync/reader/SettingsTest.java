package io.rowsync.reader;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowsync.elasticsearch.ConnectionConfig;
import io.rowsync.plugin.SettingsReference;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
  private static final Map<String, String> LEAST =
      Map.of("connection.url", "http://127.0.0.1:9200", "index", "items", "topic", "items");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          search          | {"query":                  | not JSON
          search          | {"query":{}} {}            | not JSON
          search          | {"query":{},"query":{}}    | Duplicate
          search          | []                         | an array of them
          search          | {"match":{"a":1}}          | goes inside
          search          | [{},{"size":10}]           | 'size'
          search          | {"_source":["a"]}          | columns
          search          | {"sort":"a"}               | cursor.field
          query           | {}                         | 'search'
          columns         | a,b*                       | pattern
          columns         | a,b,a                      | twice
          colums          | a                          | 'columns'
          topic           | my topic                   | letters
          mode            | always                     | follow
          search.type     | count                      | query_then_fetch
          cursor.field    | updated_at                 | mode=follow
          connection.user | elastic                    | connection.username
          """)
  void aBadSettingIsRefusedByNameBeforeConnecting(String key, String value, String advice) {
    var settings = new HashMap<>(LEAST);
    settings.put(key, value);

    assertThat(new IndexSourceConnector().validate(settings).configValues())
        .filteredOn(setting -> !setting.errorMessages().isEmpty())
        .singleElement()
        .satisfies(
            setting -> {
              assertThat(setting.name()).isEqualTo(key);
              assertThat(setting.errorMessages().toString()).containsIgnoringCase(advice);
            });
  }

  @Test
  void eachTaskHasAnEvenShareOfTheShards() {
    var connector = new IndexSourceConnector();
    connector.start(LEAST);
    var shards =
        IntStream.range(0, 6)
            .mapToObj(n -> new Shard("items", "u", n, "node", Duration.ZERO, false))
            .toList();

    var shares =
        connector.taskConfigs(3).stream()
            .map(task -> shards.stream().filter(new ReaderConfig(task)::isOwn).toList())
            .toList();

    assertThat(shares).allMatch(share -> share.size() == 2);
    assertThat(shares).flatMap(share -> share).containsExactlyInAnyOrderElementsOf(shards);
  }

  @Test
  void theManualListsEveryKeyAsItIsDefined() throws IOException {
    var shared = ConnectionConfig.definition().names();
    var reference = new SettingsReference(ReaderConfig.definition(), key -> !shared.contains(key));

    assertThat(reference.correctionOf(Path.of("../docs/reader.md"))).isEmpty();
  }
}
