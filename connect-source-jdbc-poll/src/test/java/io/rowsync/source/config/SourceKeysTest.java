package io.rowsync.source.config;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SourceKeysTest {
  @ParameterizedTest
  @ValueSource(strings = {SourceKeys.PARTITIONS, SourceKeys.REPLICATION_FACTOR})
  void aTopicTakesAPositiveCountOrTheBrokersDefault(String key) {
    assertThat(errors(key, "-1")).isEmpty();
    assertThat(errors(key, "1")).isEmpty();
    assertThat(errors(key, "0")).singleElement().asString().contains(key, "at least 1, or -1");
    assertThat(errors(key, "-2")).hasSize(1);
  }

  private static List<String> errors(String key, String value) {
    return requireNonNull(SourceKeys.definition().validateAll(Map.of(key, value)).get(key))
        .errorMessages();
  }
}
