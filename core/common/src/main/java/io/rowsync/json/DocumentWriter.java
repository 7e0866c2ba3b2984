package io.rowsync.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.util.ByteArrayBuilder;
import io.rowsync.record.DebeziumType;
import io.rowsync.record.FieldType;
import io.rowsync.record.JoinField;
import io.rowsync.record.Records;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Collection;
import java.util.Date;
import java.util.Map;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.data.Time;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/**
 * Renders any Connect value as the JSON that Elasticsearch stores.
 *
 * <p>The value decides its own shape, and a schema only refines it. So the same code serves structs
 * and schemaless maps, whose schema is a hint that a transform may have made stale.
 */
public final class DocumentWriter {
  private final JsonGenerator out;

  private DocumentWriter(JsonGenerator out) {
    this.out = out;
  }

  /** The JSON in UTF-8. The array may be a {@link JsonDocument}'s own: do not change it. */
  public static byte[] write(@Nullable Schema schema, Object value) {
    byte[] rendered = value instanceof JsonDocument document ? document.unmodifiedJson() : null;
    if (rendered != null) {
      return rendered;
    }
    ByteArrayBuilder bytes = new ByteArrayBuilder();
    try (JsonGenerator out = Json.FACTORY.createGenerator(bytes)) {
      new DocumentWriter(out).value(schema, value);
    } catch (IOException e) {
      throw Json.invalid(e);
    }
    return bytes.toByteArray();
  }

  private void value(@Nullable Schema schema, @Nullable Object value) throws IOException {
    DebeziumType debezium = DebeziumType.of(schema);
    if (value == null) {
      out.writeNull();
    } else if (debezium != null) {
      value(debezium.schema(), debezium.conversion().apply(value));
    } else if (value instanceof String text) {
      text(schema, text);
    } else if (value instanceof Number number) {
      number(number);
    } else if (value instanceof Boolean flag) {
      out.writeBoolean(flag);
    } else if (value instanceof Struct struct) {
      struct(struct);
    } else if (value instanceof Map<?, ?> map) {
      map(schema, map);
    } else if (value instanceof Collection<?> list) {
      list(is(schema, Schema.Type.ARRAY), list);
    } else if (value instanceof byte[] bytes) {
      out.writeBinary(bytes);
    } else if (value instanceof ByteBuffer buffer) {
      byte[] bytes = new byte[buffer.remaining()];
      buffer.duplicate().get(bytes);
      out.writeBinary(bytes);
    } else if (value instanceof Date date) {
      out.writeString(iso(schema, date));
    } else {
      throw new DataException("A " + value.getClass().getName() + " is not a Connect value.");
    }
  }

  private void text(@Nullable Schema schema, String text) throws IOException {
    FieldType type = schema == null ? null : FieldType.of(schema);
    if (type != null && type.isJsonText() && Json.isValid(text)) {
      out.writeRawValue(text);
    } else {
      out.writeString(text);
    }
  }

  private void number(Number number) throws IOException {
    if (number instanceof Double d) {
      out.writeNumber(d);
    } else if (number instanceof Float f) {
      out.writeNumber(f);
    } else if (number instanceof BigDecimal decimal) {
      // Plain digits, unless an exponent such as 1e999999999 would make millions of them.
      out.writeNumber(
          Math.abs((long) decimal.scale()) < 100 ? decimal.toPlainString() : decimal.toString());
    } else if (number instanceof BigInteger integer) {
      out.writeNumber(integer);
    } else {
      out.writeNumber(number.longValue());
    }
  }

  private void struct(Struct struct) throws IOException {
    out.writeStartObject();
    for (Field field : struct.schema().fields()) {
      member(struct.schema(), field.name(), field.schema(), Records.field(struct, field));
    }
    out.writeEndObject();
  }

  private void map(@Nullable Schema schema, Map<?, ?> map) throws IOException {
    Schema mapSchema = is(schema, Schema.Type.MAP);
    if (mapSchema != null && mapSchema.keySchema().type() != Schema.Type.STRING) {
      entries(mapSchema, map);
      return;
    }
    Schema struct = is(schema, Schema.Type.STRUCT);
    Schema values = mapSchema == null ? null : mapSchema.valueSchema();
    out.writeStartObject();
    for (Map.Entry<?, ?> entry : map.entrySet()) {
      String name = String.valueOf(entry.getKey());
      Field field = struct == null ? null : struct.field(name);
      member(struct, name, field == null ? values : field.schema(), entry.getValue());
    }
    out.writeEndObject();
  }

  private void member(
      @Nullable Schema parent, String name, @Nullable Schema schema, @Nullable Object value)
      throws IOException {
    // Elasticsearch refuses a join field that is null, or whose parent is.
    boolean ofJoin =
        (parent != null && JoinField.is(parent)) || (schema != null && JoinField.is(schema));
    if (value != null || !ofJoin) {
      out.writeFieldName(name);
      value(schema, value);
    }
  }

  private void entries(Schema schema, Map<?, ?> map) throws IOException {
    out.writeStartArray();
    for (Map.Entry<?, ?> entry : map.entrySet()) {
      out.writeStartObject();
      member(null, "key", schema.keySchema(), entry.getKey());
      member(null, "value", schema.valueSchema(), entry.getValue());
      out.writeEndObject();
    }
    out.writeEndArray();
  }

  private void list(@Nullable Schema array, Collection<?> list) throws IOException {
    out.writeStartArray();
    for (Object element : list) {
      value(array == null ? null : array.valueSchema(), element);
    }
    out.writeEndArray();
  }

  @SuppressWarnings("JavaUtilDate") // Connect's logical types are java.util.Date.
  private static String iso(@Nullable Schema schema, Date date) {
    Instant instant = Instant.ofEpochMilli(date.getTime());
    if (schema != null && Time.LOGICAL_NAME.equals(schema.name())) {
      return DateTimeFormatter.ISO_LOCAL_TIME.format(LocalTime.ofInstant(instant, ZoneOffset.UTC));
    }
    return schema != null && FieldType.of(schema) == FieldType.DATE
        ? LocalDate.ofInstant(instant, ZoneOffset.UTC).toString()
        : instant.toString();
  }

  private static @Nullable Schema is(@Nullable Schema schema, Schema.Type type) {
    return schema != null && schema.type() == type ? schema : null;
  }
}
