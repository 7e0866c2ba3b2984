package io.rowsync.cli.verify;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rowsync.elasticsearch.Reply;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResolutionTest {
  @ParameterizedTest
  @CsvSource({
    "9039001, , dense_vector, true",
    "9039001, false, dense_vector, false",
    "9039001, , keyword, false",
    "8537000, , dense_vector, false",
    "137227827, , sparse_vector, false"
  })
  void refusesAnIndexThatHidesItsVectors(
      String created, String excludes, String type, boolean refused) {
    ObjectNode indices = Reply.JSON.createObjectNode();
    indices.withObject("/item/mappings/properties/a/properties/b").put("type", type);
    ObjectNode settings =
        indices.withObject("/item/settings").put("index.version.created", created);
    if (excludes != null) {
      settings.put("index.mapping.exclude_source_vectors", excludes);
    }

    assertThat(new Resolution("item", "item", indices).obstacle().isPresent()).isEqualTo(refused);
  }
}
