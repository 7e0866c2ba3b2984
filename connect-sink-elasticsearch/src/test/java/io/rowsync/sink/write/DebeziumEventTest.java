package io.rowsync.sink.write;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowsync.json.Json;
import io.rowsync.sink.Samples;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.sink.SinkRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DebeziumEventTest {
  private static final String DELETE =
      "{'op':'d','before':{},'after':null,'source':{'connector':'mysql','ts_ms':1}}";

  @Test
  void aDeleteNeedsNoTombstone() {
    Write write = Samples.translator().translate(record("{'b':'x:y','a':1}", DELETE));

    assertThat(write.action()).isEqualTo(Write.Action.DELETE);
    assertThat(write.id()).isEqualTo("x\\:y:1");
  }

  @Test
  void recordsThatOnlyLookLikeDebeziumsAreDocuments() {
    var translator = Samples.translator();

    assertThat(translator.translate(Samples.versioned(1, record("'1'", DELETE))).action())
        .isEqualTo(Write.Action.INDEX);
    assertThat(translator.translate(record("'1'", "{'op':'d','after':1,'source':'web'}")).json())
        .asString()
        .contains("web");
    assertThat(translator.translate(record("{'serverName':'a'}", "{'ts_ms':1,'load':2}")))
        .isNotNull();
    assertThat(translator.translate(record("{'serverName':'a'}", "{'ts_ms':1}"))).isNull();
  }

  @ParameterizedTest
  @CsvSource({
    "Date, -1, 1969-12-31, 1969-12-31",
    "Timestamp, 120, 1970-01-01T00:00:00.120, 1970-01-01 00:00:00.120",
    "NanoTimestamp, -1, 1969-12-31T23:59:59.999999999, 1969-12-31 23:59:59.999999999",
    "MicroTime, -1, -00:00:00.000001, -00:00:00.000001",
    "Time, 100, 00:00:00.100, 00:00:00.100"
  })
  void anUnwrappedRowKeepsItsTypes(String type, long count, String inDocument, String inId) {
    Schema schema =
        SchemaBuilder.struct()
            .field("v", SchemaBuilder.int64().name("io.debezium.time." + type).build())
            .build();
    Struct row = new Struct(schema).put("v", count);

    Write write = Samples.translator().translate(Samples.record(row, row));

    assertThat(Json.parse(write.json())).isEqualTo(Map.of("v", inDocument));
    assertThat(write.id()).isEqualTo(inId);
  }

  @Test
  void aPlaceholderForAValueThatWasNotLoggedIsABadRecord() {
    String text = "__debezium_unavailable_value";
    byte[] bytes = text.getBytes(UTF_8);
    Schema schema = SchemaBuilder.struct().field("body", Schema.BYTES_SCHEMA).build();

    for (Object row :
        List.of(
            Map.of("body", text),
            Map.of("body", List.of(text)),
            Map.of("body", Base64.getEncoder().encodeToString(bytes)),
            new Struct(schema).put("body", bytes),
            new Struct(schema).put("body", ByteBuffer.wrap(bytes)))) {
      assertThatThrownBy(() -> Samples.translator().translate(update(row)))
          .isInstanceOf(DataException.class)
          .hasMessageContainingAll("'body'", "binlog_row_image=FULL");
    }
    assertThat(Samples.translator().translate(update(Map.of("body", "On " + text)))).isNotNull();
  }

  private static SinkRecord update(Object row) {
    return Samples.record(
        "1", Map.of("op", "u", "after", row, "source", Map.of("connector", "mysql", "ts_ms", 1)));
  }

  private static SinkRecord record(String key, String value) {
    return Samples.record(parse(key), parse(value));
  }

  private static Object parse(String json) {
    return Json.parse(json.replace('\'', '"').getBytes(UTF_8));
  }
}
