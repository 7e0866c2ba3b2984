package io.rowsync.sink.index;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowsync.elasticsearch.Reply;
import io.rowsync.sink.Samples;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class GeneratedMappingTest {
  @Test
  void addsWhatTheUsersMappingLacks() throws IOException {
    var own = Reply.JSON.readTree("{\"properties\":{\"n\":{\"type\":\"short\"}}}");

    var mapping = GeneratedMapping.of(own, Samples.document("n=l;tags=*(ok=b)", "{}").schema());

    assertThat(mapping)
        .isEqualTo(
            Reply.JSON.readTree(
                """
                {"properties":{"n":{"type":"short"},
                  "tags":{"type":"nested","properties":{"ok":{"type":"boolean"}}}}}"""));
    assertThat(own.path("properties")).hasSize(1);
  }
}
