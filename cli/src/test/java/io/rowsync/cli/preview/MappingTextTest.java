package io.rowsync.cli.preview;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MappingTextTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "{}",
        """
        {"dynamic": false, "properties": {
          "name": {"type":"text","fields":{"keyword":{"type":"keyword"}}},
          "tags": {"type": "nested", "properties": {
            "properties": {"type":"long"},
            "a\\"b": {"type":"date"}
          }}
        }}\
        """
      })
  void writesALineForEachField(String text) throws IOException {
    assertThat(MappingText.of(new ObjectMapper().readTree(text))).isEqualTo(text);
  }
}
