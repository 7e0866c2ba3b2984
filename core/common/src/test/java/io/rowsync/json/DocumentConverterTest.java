package io.rowsync.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowsync.record.FieldType;
import io.rowsync.record.Hints;
import io.rowsync.record.JoinField;
import io.rowsync.record.RoutedId;
import io.rowsync.record.TypesHeader;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.data.Time;
import org.apache.kafka.connect.data.Timestamp;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.json.JsonConverter;
import org.apache.kafka.connect.storage.HeaderConverter;
import org.apache.kafka.connect.storage.SimpleHeaderConverter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DocumentConverterTest {
  private final DocumentConverter converter = new DocumentConverter();

  @Property(seed = "1", tries = 300)
  void aStructAndItsJsonStandForEachOther(@ForAll long seed) {
    var document = RandomDocument.of(seed);
    var headers = new RecordHeaders();

    byte[] stored = converter.fromConnectData("t", headers, document.schema(), document.value());
    SchemaAndValue read = converter.toConnectData("t", headers, stored);

    assertThat(stored).asString(UTF_8).isEqualTo(document.json());
    assertThat(read.schema()).isEqualTo(document.schema());
    assertThat(DocumentWriter.write(read.schema(), read.value())).isSameAs(stored);
    var copy = new Struct(read.schema());
    read.schema().fields().forEach(field -> copy.put(field, ((Struct) read.value()).get(field)));
    assertThat(DocumentWriter.write(read.schema(), copy))
        .asString(UTF_8)
        .isEqualTo(document.json());
  }

  @Property(seed = "2", tries = 300)
  void kafkasJsonConverterGivesTheSameDocument(
      @ForAll long seed, @ForAll boolean schemas, @ForAll boolean mixed) {
    var document = RandomDocument.of(seed);
    var stock = new JsonConverter();
    stock.configure(Map.of("schemas.enable", schemas), false);
    String types = TypesHeader.encode(document.schema());
    var headers = new RecordHeaders().add(TypesHeader.NAME, types.getBytes(UTF_8));
    var lazy = new JsonDocument(document.schema(), document.json().getBytes(UTF_8));

    byte[] stored = stock.fromConnectData("t", document.schema(), lazy);
    Object read = (mixed ? converter : stock).toConnectData("t", headers, stored).value();

    Schema hints = read instanceof Map<?, ?> map ? new Hints(types).fitting(map) : null;
    assertThat(Json.parse(DocumentWriter.write(hints, read)))
        .isEqualTo(Json.parse(document.json().getBytes(UTF_8)));
  }

  @Property(seed = "3", tries = 100)
  void theTypesHeaderSurvivesEveryHeaderConverter(@ForAll long seed) {
    var document = RandomDocument.of(seed);
    var json = new JsonConverter();
    json.configure(Map.of("converter.type", "header"));
    for (HeaderConverter headerConverter : List.of(new SimpleHeaderConverter(), json, converter)) {
      byte[] stale =
          headerConverter.fromConnectHeader(
              "t", TypesHeader.NAME, Schema.STRING_SCHEMA, "rt1_old=l");
      var headers = new RecordHeaders().add(TypesHeader.NAME, stale);

      converter.fromConnectData("t", headers, document.schema(), document.value());

      assertThat(headers).hasSize(1);
      Object read =
          headerConverter
              .toConnectHeader("t", TypesHeader.NAME, headers.toArray()[0].value())
              .value();
      assertThat(TypesHeader.decode((String) read)).isEqualTo(document.schema());
    }
  }

  @Test
  void theHeaderFormatIsFixed() {
    String header = "rt1_a=l;b=f;c=d;d=b;e=x;f=s;g=t;h=k;i=u;j=n;k=D;l=T;m=j;n=p;o=c;p=g";
    Schema schema = TypesHeader.decode(header);

    assertThat(schema.fields())
        .extracting(field -> FieldType.of(field.schema()))
        .containsExactly(FieldType.values());
    assertThat(TypesHeader.decode("rt1_r=J(tag)(item)").field("r").schema())
        .isEqualTo(JoinField.schema("tag", "item"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "rt2_a=l",
        "rt1_a",
        "rt1_a=",
        "rt1_a=?",
        "rt1_a=(b=l",
        "rt1_a=l)",
        "rt1_%=l",
        "rt1_a=F"
      })
  void aDamagedTypesHeaderIsRefused(String header) {
    assertThatThrownBy(() -> TypesHeader.decode(header))
        .isInstanceOf(DataException.class)
        .hasMessageContaining("format 1");
  }

  @Test
  void aChangeInsideADocumentIsNotLost() {
    Schema schema = TypesHeader.decode("rt1_n=l;o=(n=l)");
    byte[] json = "{\"n\":1, \"o\":{\"n\":1}}".getBytes(UTF_8);
    var read = new JsonDocument(schema, json);
    var nested = new JsonDocument(schema, json);

    assertThat(read.getInt64("n")).isEqualTo(1);
    nested.getStruct("o").put("n", 2L);

    assertThat(DocumentWriter.write(schema, read)).isSameAs(json);
    assertThat(DocumentWriter.write(schema, nested))
        .asString()
        .isEqualTo("{\"n\":1,\"o\":{\"n\":2}}");
    assertThat(DocumentWriter.write(schema, read.put("n", 3L))).asString().startsWith("{\"n\":3,");
  }

  @Test
  void textThatIsNotItsTypeStaysText() {
    Schema schema = TypesHeader.decode("rt1_n=n;j=j");
    var masked = new Struct(schema).put("n", "").put("j", "1,\"admin\":true");

    assertThat(DocumentWriter.write(schema, masked))
        .asString()
        .isEqualTo("{\"n\":\"\",\"j\":\"1,\\\"admin\\\":true\"}");
  }

  @Test
  void otherProducersTypesRenderAndReadBack() {
    Schema schema =
        SchemaBuilder.struct()
            .field("i", Schema.INT8_SCHEMA)
            .field("d", Decimal.schema(8))
            .field("day", org.apache.kafka.connect.data.Date.SCHEMA)
            .field("at", Timestamp.SCHEMA)
            .field("time", Time.SCHEMA)
            .field("m", SchemaBuilder.map(Schema.STRING_SCHEMA, Schema.BYTES_SCHEMA).build())
            .field("pairs", SchemaBuilder.map(Schema.INT32_SCHEMA, Schema.STRING_SCHEMA).build())
            .field("none", SchemaBuilder.string().optional().defaultValue("x").build())
            .build();
    var struct =
        new Struct(schema)
            .put("i", (byte) 1)
            .put("d", new BigDecimal("0.00000001"))
            .put("day", Date.from(Instant.parse("1950-01-01T00:00:00Z")))
            .put("at", Date.from(Instant.ofEpochMilli(1)))
            .put("time", Date.from(Instant.ofEpochSecond(60)))
            .put("m", Map.of("k", ByteBuffer.wrap(new byte[] {1})))
            .put("pairs", Map.of(1, "a"));
    var headers = new RecordHeaders();

    byte[] stored = converter.fromConnectData("t", headers, schema, struct);

    assertThat(stored)
        .asString()
        .isEqualTo(
            """
            {"i":1,"d":0.00000001,"day":"1950-01-01","at":"1970-01-01T00:00:00.001Z",\
            "time":"00:01:00","m":{"k":"AQ=="},"pairs":[{"key":1,"value":"a"}],"none":null}""");
    var read = (Struct) converter.toConnectData("t", headers, stored).value();
    assertThat(read.getString("d")).isEqualTo("0.00000001");
    assertThat(read.<Struct>getArray("pairs").get(0).get("key")).isEqualTo(1L);
  }

  @Property(seed = "4", tries = 200)
  void keysKeepTheirText(@ForAll String id) {
    converter.configure(Map.of(), true);
    var headers = new RecordHeaders();

    byte[] plain = converter.fromConnectData("t", headers, Schema.STRING_SCHEMA, id);
    byte[] routed = converter.fromConnectData("t", headers, RoutedId.SCHEMA, RoutedId.of(id, "7"));

    assertThat(converter.toConnectData("t", headers, plain).value()).isEqualTo(id);
    assertThat(converter.toConnectData("t", headers, routed).value())
        .isEqualTo(Map.of("id", id, "routing", "7"));
    assertThat(Json.parse(plain)).isEqualTo(id);
    assertThat(headers).isEmpty();
  }

  @Test
  void aKeyThatIsNotJsonNamesTheSetting() {
    converter.configure(Map.of(), true);

    assertThatThrownBy(() -> converter.toConnectData("t", "abc".getBytes(UTF_8)))
        .hasMessageContaining("key.converter");
  }
}
