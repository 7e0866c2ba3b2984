package io.rowsync.sink.index;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rowsync.elasticsearch.Reply;
import io.rowsync.record.IndexSpec;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class ForeignPartsTest {
  private static final String TEMPLATES =
      "'dynamic_templates': [{'codes': {'match': '*_code', 'mapping': {'type': 'keyword'}}}]";
  private static final String FIELDS =
      """
      'properties': {'zip_code': {'type': 'keyword'}, 'area_code': {'type': 'short'},
        'city': {'type': 'keyword'}, 'n': {'type': 'long'}}""";

  @Test
  void aTemplateExcusesOnlyWhatItWouldHaveMapped() throws IOException {
    assertThat(foreign(TEMPLATES + "," + FIELDS, TEMPLATES)).containsExactly("area_code", "city");
  }

  @Test
  void aTemplateThatTheIndexLacksExcusesNothing() throws IOException {
    assertThat(foreign(FIELDS, TEMPLATES)).containsExactly("area_code", "city", "n", "zip_code");
  }

  @Test
  void aDeclaredObjectExcusesOnlyTheServersDefaults() throws IOException {
    String index =
        """
        'properties': {'extra': {'properties': {'mine': {'type': 'text', 'analyzer': 'german'},
          'seen': {'type': 'text', 'fields': {'keyword': {'type': 'keyword', 'ignore_above': 256}}}}}}""";

    assertThat(foreign(index, "'properties': {'extra': {'type': 'object'}}"))
        .containsExactly("extra.mine");
  }

  private static List<String> foreign(String index, String declared) throws IOException {
    var spec = new IndexSpec(mapping(declared), IndexSpec.NONE.settings());
    return new ForeignParts(IndexDefinition.of(mapping(index)), List.of(spec)).fields();
  }

  private static ObjectNode mapping(String members) throws IOException {
    return (ObjectNode) Reply.JSON.readTree("{" + members.replace('\'', '"') + "}");
  }
}
