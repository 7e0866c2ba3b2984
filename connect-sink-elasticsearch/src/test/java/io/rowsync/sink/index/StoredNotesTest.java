package io.rowsync.sink.index;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.rowsync.elasticsearch.Reply;
import io.rowsync.record.DocumentIds;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** What the sink stores in Elasticsearch must open in every later release. */
class StoredNotesTest {

  @Test
  void aCheckpointOfFormatOneOpensAndALaterOneIsRefused() {
    String stored =
        """
        rowsync:{"format":1,"connector":"c","name":"shop.item","topic":"shop.Item","partition":2,\
        "role":"DOCUMENTS","offset":42,"fill":"0123456789ab","side":"","time":7}""";

    assertThat(Checkpoint.in(alias(stored)))
        .contains(
            new Checkpoint(
                1,
                "c",
                "shop.item",
                "shop.Item",
                2,
                Checkpoint.Role.DOCUMENTS,
                42,
                "0123456789ab",
                "",
                7));
    assertThatThrownBy(() -> Checkpoint.in(alias(stored.replace("\"format\":1", "\"format\":2"))))
        .hasMessageContaining("newer Rowsync");
    assertThat(Checkpoint.in(alias("the user's own"))).isEmpty();
  }

  @Test
  void aMappingsHistoryOfFormatOneOpens() throws Exception {
    JsonNode mapping =
        Reply.JSON.readTree(
            """
            {"_meta": {"rowsync": {"format": 1, "generated": ["n"], "fitting": {"t/item": 5},
              "retyped": {"t/item": {"version": 9, "types": "rt1_n=n", "reason": "why"}}}}}""");

    assertThat(MappingHistory.of(IndexDefinition.of(mapping)))
        .isEqualTo(
            new MappingHistory(
                1,
                Set.of("n"),
                Map.of("t/item", 5L),
                Map.of("t/item", new MappingHistory.Retyped(9, "rt1_n=n", "why")),
                Map.of()));
  }

  @Test
  void aLongIdKeepsItsShortForm() {
    assertThat(DocumentIds.fitting("a".repeat(512))).hasSize(512);
    assertThat(DocumentIds.fitting("中".repeat(200)))
        .isEqualTo(
            "中".repeat(100) + "#30791a41e04735f137d232f349c656856325bbd3887292f7568fd92289399032");
  }

  private static JsonNode alias(String text) {
    return Reply.JSON.valueToTree(Map.of("filter", Map.of("match_none", Map.of("_name", text))));
  }
}
