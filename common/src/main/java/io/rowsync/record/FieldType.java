package io.rowsync.record;

import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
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
  /** Any GeoJSON geometry as text; an object in the document. */
  GEO_SHAPE(Schema.Type.STRING, "io.rowsync.GeoShape");

  @SuppressWarnings("ImmutableEnumChecker") // A built schema never changes.
  private final Schema schema;

  FieldType(Schema.Type type, @Nullable String name) {
    this.schema = SchemaBuilder.type(type).name(name).optional().build();
  }

  /** Optional and without a default, so that no converter replaces a null. */
  public Schema schema() {
    return schema;
  }
}
