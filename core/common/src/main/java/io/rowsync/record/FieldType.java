package io.rowsync.record;

import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.connect.data.Date;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Time;
import org.apache.kafka.connect.data.Timestamp;
import org.jspecify.annotations.Nullable;

/**
 * The scalar types of a document's fields.
 *
 * <p>Where Connect has no exact type, the value travels as text under a schema name. No converter
 * setting can round or re-encode text, as happens to Connect's own decimals and timestamps.
 */
public enum FieldType {
  LONG(Schema.Type.INT64, null),
  FLOAT(Schema.Type.FLOAT32, null),
  DOUBLE(Schema.Type.FLOAT64, null),
  BOOLEAN(Schema.Type.BOOLEAN, null),
  BINARY(Schema.Type.BYTES, null),
  /** Short text: searchable, with exact match and sorting. */
  STRING(Schema.Type.STRING, null),
  /** Long text: searchable only. */
  TEXT(Schema.Type.STRING, "io.rowsync.Text"),
  /** A label that is matched whole. */
  KEYWORD(Schema.Type.STRING, "io.rowsync.Keyword"),
  /** The digits of an integer up to 2^64 - 1; a number in the document. */
  UNSIGNED_LONG(Schema.Type.STRING, "io.rowsync.UnsignedLong"),
  /** The digits of an exact number; a number in the document. */
  DECIMAL(Schema.Type.STRING, "io.rowsync.Decimal"),
  /** {@code 2022-08-12}. */
  DATE(Schema.Type.STRING, "io.rowsync.Date"),
  /** ISO 8601 with up to six digits of fraction; with or without {@code Z} or an offset. */
  DATE_TIME(Schema.Type.STRING, "io.rowsync.DateTime"),
  /** JSON text; the value itself in the document. */
  JSON(Schema.Type.STRING, "io.rowsync.Json"),
  /** A GeoJSON point as text; an object in the document. */
  GEO_POINT(Schema.Type.STRING, "io.rowsync.GeoPoint"),
  /** A point as the text {@code lat,lon}, which every version of Elasticsearch reads. */
  LAT_LON(Schema.Type.STRING, "io.rowsync.LatLon"),
  /** Any GeoJSON geometry as text; an object in the document. */
  GEO_SHAPE(Schema.Type.STRING, "io.rowsync.GeoShape");

  private static final Map<String, FieldType> BY_SCHEMA_NAME = bySchemaName();

  @SuppressWarnings("ImmutableEnumChecker") // A built schema never changes.
  private final Schema schema;

  FieldType(Schema.Type type, @Nullable String name) {
    this.schema = SchemaBuilder.type(type).name(name).optional().build();
  }

  /** Optional and without a default, so that no converter replaces a null. */
  public Schema schema() {
    return schema;
  }

  /** The type that any producer's scalar has in a document; null for a struct, array or map. */
  public static @Nullable FieldType of(Schema schema) {
    FieldType named = schema.name() == null ? null : BY_SCHEMA_NAME.get(schema.name());
    if (named != null) {
      return named;
    }
    return switch (schema.type()) {
      case INT8, INT16, INT32, INT64 -> LONG;
      case FLOAT32 -> FLOAT;
      case FLOAT64 -> DOUBLE;
      case BOOLEAN -> BOOLEAN;
      case BYTES -> BINARY;
      case STRING -> STRING;
      case STRUCT, ARRAY, MAP -> null;
    };
  }

  /** Whether the record holds text that the document holds as a number or other JSON value. */
  public boolean isJsonText() {
    return switch (this) {
      case UNSIGNED_LONG, DECIMAL, JSON, GEO_POINT, GEO_SHAPE -> true;
      default -> false;
    };
  }

  private static Map<String, FieldType> bySchemaName() {
    Map<String, FieldType> types = new HashMap<>();
    for (FieldType type : values()) {
      if (type.schema.name() != null) {
        types.put(type.schema.name(), type);
      }
    }
    types.put(Decimal.LOGICAL_NAME, DECIMAL);
    types.put(Date.LOGICAL_NAME, DATE);
    types.put(Timestamp.LOGICAL_NAME, DATE_TIME);
    types.put(Time.LOGICAL_NAME, KEYWORD);
    return types;
  }
}
