package io.rowsync.record;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowsync.json.Json;
import java.util.Map;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.junit.jupiter.api.Test;

class IndexSpecTest {
  private static final IndexSpec SINKS =
      spec(
          "{'settings': {'index': {'number_of_shards': 2}, 'codec': 'x'}, 'mappings': {'properties': {'a': {'type': 'text', 'analyzer': 'english'}, 'o': {'properties': {'b': {'type': 'long'}}}}}}");

  @Test
  void aDocumentWithoutOneKeepsItsHeader() {
    assertThat(TypesHeader.encode(IndexSpec.NONE.addTo(fields()).build()))
        .isEqualTo("rt1_a=l;b%40=l");
  }

  @Test
  void travelsInTheHeaderAlsoWhenATransformHasDroppedAField() {
    String header = TypesHeader.encode(SINKS.addTo(fields()).build());

    Schema left = new Hints(header).fitting(Map.of("a", 1L));

    assertThat(left.fields()).hasSize(1);
    assertThat(IndexSpec.of(left)).isEqualTo(SINKS);
  }

  @Test
  void theLaterWinsFieldByFieldHoweverASettingIsSpelt() {
    IndexSpec own =
        spec(
            "{'settings': {'number_of_shards': 3}, 'mappings': {'properties': {'a': {'type': 'keyword'}, 'o': {'properties': {'c': {'type': 'date'}}}}}}");

    assertThat(SINKS.with(own))
        .isEqualTo(
            spec(
                "{'settings': {'index.number_of_shards': 3, 'index.codec': 'x'}, 'mappings': {'properties': {'a': {'type': 'keyword'}, 'o': {'properties': {'b': {'type': 'long'}, 'c': {'type': 'date'}}}}}}"));
    assertThat(SINKS.conflictWith(own)).contains("a");
    assertThat(SINKS.conflictWith(spec("{'settings': {'codec': 'y'}}"))).contains("index.codec");
    assertThat(SINKS.conflictWith(spec("{'mappings': {'properties': {'z': {'type': 'long'}}}}")))
        .isEmpty();
  }

  private static SchemaBuilder fields() {
    return SchemaBuilder.struct()
        .field("a", FieldType.LONG.schema())
        .field("b@", FieldType.LONG.schema());
  }

  private static IndexSpec spec(String json) {
    return IndexSpec.of(Json.tree(json.replace('\'', '"')));
  }
}
