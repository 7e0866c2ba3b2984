package io.rowsync.migrate.generate;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowsync.connect.ConnectorConfig;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConnectorTest {
  @Test
  void hasTheFastPathOfTheExamples() {
    assertThat(fastPath(Connector.source("a", "k:1").config()))
        .isNotEmpty()
        .isEqualTo(fastPath(example("source-tables.json")));
    assertThat(fastPath(Connector.sink("a", "t").config()))
        .isNotEmpty()
        .isEqualTo(fastPath(example("sink.json")));
  }

  @ParameterizedTest
  @CsvSource({"Shop.Item, shop_item", "../a b, __u2fau20b", "订单, u8ba2u5355"})
  void makesNamesThatFitFilesAndTopics(String given, String expected) {
    assertThat(Connector.plainName(given)).isEqualTo(expected);
  }

  @Test
  void shortensANameThatNoFileOrTopicCouldHave() {
    assertThat(Connector.plainName("订单".repeat(30))).hasSize(100);
  }

  private static Map<String, String> example(String file) {
    return ConnectorConfig.read(Path.of("../config", file)).config();
  }

  private static Map<String, String> fastPath(Map<String, String> config) {
    var kept = new TreeMap<>(config);
    kept.keySet().removeIf(key -> !key.matches("connector.class|.*converter.*|.*override.*"));
    return kept;
  }
}
