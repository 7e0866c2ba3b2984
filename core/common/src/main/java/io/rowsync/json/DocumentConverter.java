package io.rowsync.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rowsync.plugin.Version;
import io.rowsync.record.Memo;
import io.rowsync.record.TypesHeader;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.connect.components.Versioned;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.data.Values;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.json.JsonConverter;
import org.apache.kafka.connect.storage.Converter;
import org.apache.kafka.connect.storage.HeaderConverter;
import org.jspecify.annotations.Nullable;

/**
 * Stores a value as the JSON that Elasticsearch will hold, with its types in a header, so that
 * neither end has to parse it. Keys are plain JSON and headers are plain text.
 */
public final class DocumentConverter implements Converter, HeaderConverter, Versioned {
  private static final ByteBuffer NO_HEADER = ByteBuffer.allocate(0);

  private final Memo<Stamp, byte[]> stamps = new Memo<>(Stamp::header);
  private final Memo<ByteBuffer, Optional<Schema>> schemas =
      new Memo<>(DocumentConverter::renderedSchema);
  private boolean isKey;
  private @Nullable Converter withSchemas;

  /** A schema and the types header that its record came with, which a transform may outdate. */
  private record Stamp(Schema schema, ByteBuffer previous) {
    byte[] header() {
      return TypesHeader.rendered(schema, text(previous)).getBytes(UTF_8);
    }
  }

  /** Connect finds and creates plugins through this constructor. */
  public DocumentConverter() {}

  @Override
  public void configure(Map<String, ?> configs, boolean isKey) {
    this.isKey = isKey;
  }

  @Override
  public void configure(Map<String, ?> configs) {}

  @Override
  public byte @Nullable [] fromConnectData(
      String topic, @Nullable Schema schema, @Nullable Object value) {
    if (isKey && value instanceof String text) {
      byte[] quoted = ('"' + text + '"').getBytes(UTF_8);
      if (isPlainString(quoted)) {
        return quoted;
      }
    }
    return value == null ? null : DocumentWriter.write(schema, value);
  }

  @Override
  public byte @Nullable [] fromConnectData(
      String topic, Headers headers, @Nullable Schema schema, @Nullable Object value) {
    if (!isKey && value instanceof Struct struct) {
      byte[] types = stamps.get(new Stamp(struct.schema(), typesHeader(headers)));
      headers.remove(TypesHeader.NAME).add(TypesHeader.NAME, types);
    }
    return fromConnectData(topic, schema, value);
  }

  @Override
  public SchemaAndValue toConnectData(String topic, byte @Nullable [] json) {
    if (json == null) {
      return SchemaAndValue.NULL;
    }
    if (isPlainString(json)) {
      return new SchemaAndValue(Schema.STRING_SCHEMA, new String(json, 1, json.length - 2, UTF_8));
    }
    Object value = parse(json);
    if (hasSchema(value)) {
      return withSchemas().toConnectData(topic, json);
    }
    return new SchemaAndValue(value instanceof String ? Schema.STRING_SCHEMA : null, value);
  }

  @Override
  public SchemaAndValue toConnectData(String topic, Headers headers, byte @Nullable [] json) {
    if (!isKey && json != null) {
      Schema schema = schemas.get(typesHeader(headers)).orElse(null);
      if (schema != null) {
        return new SchemaAndValue(schema, new JsonDocument(schema, json));
      }
    }
    return toConnectData(topic, json);
  }

  @Override
  public byte @Nullable [] fromConnectHeader(
      String topic, String key, @Nullable Schema schema, @Nullable Object value) {
    if (value == null || value instanceof byte[]) {
      return (byte[]) value;
    }
    return (value instanceof String text ? text : Values.convertToString(schema, value))
        .getBytes(UTF_8);
  }

  @Override
  public SchemaAndValue toConnectHeader(String topic, String key, byte @Nullable [] value) {
    return value == null
        ? SchemaAndValue.NULL
        : new SchemaAndValue(Schema.STRING_SCHEMA, new String(value, UTF_8));
  }

  @Override
  public ConfigDef config() {
    return new ConfigDef();
  }

  @Override
  public String version() {
    return Version.get();
  }

  @Override
  public void close() {}

  private @Nullable Object parse(byte[] json) {
    try {
      return Json.parse(json);
    } catch (DataException e) {
      String part = isKey ? "key" : "value";
      throw new DataException(
          "The record's %s is not JSON. Set %s.converter to the converter that wrote it."
              .formatted(part, part),
          e);
    }
  }

  /** Kafka's JsonConverter wraps its data so, unless schemas.enable is false. */
  private static boolean hasSchema(@Nullable Object value) {
    return value instanceof Map<?, ?> map
        && map.size() == 2
        && map.get("schema") instanceof Map<?, ?> schema
        && schema.containsKey("type")
        && map.containsKey("payload");
  }

  private Converter withSchemas() {
    if (withSchemas == null) {
      withSchemas = new JsonConverter();
      // By default it would turn a NULL into the column's default.
      withSchemas.configure(Map.of("replace.null.with.default", false), isKey);
    }
    return withSchemas;
  }

  /** Nearly every key is a string with no escape, which needs no JSON library. */
  private static boolean isPlainString(byte[] json) {
    int last = json.length - 1;
    if (last < 1 || json[0] != '"' || json[last] != '"') {
      return false;
    }
    for (int i = 1; i < last; i++) {
      if (json[i] == '\\' || json[i] == '"' || (json[i] >= 0 && json[i] < ' ')) {
        return false;
      }
    }
    return true;
  }

  private static ByteBuffer typesHeader(Headers headers) {
    Header header = headers.lastHeader(TypesHeader.NAME);
    return header == null || header.value() == null ? NO_HEADER : ByteBuffer.wrap(header.value());
  }

  private static Optional<Schema> renderedSchema(ByteBuffer header) {
    String types = text(header);
    return !types.isEmpty() && TypesHeader.isRendered(types)
        ? Optional.of(TypesHeader.decode(types))
        : Optional.empty();
  }

  private static String text(ByteBuffer header) {
    return UTF_8.decode(header.duplicate()).toString();
  }
}
