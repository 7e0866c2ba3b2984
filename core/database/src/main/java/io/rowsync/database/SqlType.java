package io.rowsync.database;

import io.rowsync.record.FieldType;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.jspecify.annotations.Nullable;

/** The kinds of column that Rowsync tells apart, and the field type of each. */
public enum SqlType {
  INTEGER(FieldType.LONG),
  UNSIGNED_BIGINT(FieldType.UNSIGNED_LONG),
  DECIMAL(FieldType.DECIMAL),
  FLOAT(FieldType.FLOAT),
  DOUBLE(FieldType.DOUBLE),
  ONE_BIT(FieldType.BOOLEAN),
  BITS(FieldType.LONG),
  SIXTY_FOUR_BITS(FieldType.UNSIGNED_LONG),
  DATE(FieldType.DATE),
  DATETIME(FieldType.DATE_TIME),
  TIMESTAMP(FieldType.DATE_TIME),
  TIME(FieldType.KEYWORD),
  STRING(FieldType.STRING),
  TEXT(FieldType.TEXT),
  ENUM(FieldType.KEYWORD),
  SET(FieldType.KEYWORD),
  JSON(FieldType.JSON),
  BINARY(FieldType.BINARY),
  POINT(FieldType.GEO_POINT),
  GEOMETRY(FieldType.GEO_SHAPE),
  /** Text that a field rule declares to be "lat,lon". */
  LAT_LON(FieldType.LAT_LON),
  /** A TIMESTAMP read through UNIX_TIMESTAMP. */
  EPOCH_SECONDS(FieldType.DATE_TIME),
  /** The text {@code true} or {@code false}. */
  BOOLEAN(FieldType.BOOLEAN),
  UUID(FieldType.KEYWORD),
  /** Text that is matched whole, such as an address, a range or a label of PostgreSQL's enum. */
  LABEL(FieldType.KEYWORD),
  /** PostgreSQL's amount, with the symbol and separators of the session's locale. */
  MONEY(FieldType.DECIMAL),
  /** Numbers between commas, as pgvector gives them or a field rule declares. */
  VECTOR(FieldType.JSON),
  /** MySQL's and MariaDB's VECTOR: floats of four bytes, the lowest first. */
  PACKED_VECTOR(FieldType.JSON),
  /** A number or a word that a field rule declares to be true or false. */
  FLAG(FieldType.BOOLEAN),
  /** Bytes that a field rule declares to be a UUID. */
  BINARY_UUID(FieldType.KEYWORD),
  /** Text that a field rule declares to be a UUID. */
  TEXT_UUID(FieldType.KEYWORD),
  MONEY_ARRAY(MONEY),
  INTEGER_ARRAY(INTEGER),
  DECIMAL_ARRAY(DECIMAL),
  FLOAT_ARRAY(FLOAT),
  DOUBLE_ARRAY(DOUBLE),
  BOOLEAN_ARRAY(BOOLEAN),
  DATE_ARRAY(DATE),
  DATETIME_ARRAY(DATETIME),
  TIMESTAMP_ARRAY(TIMESTAMP),
  STRING_ARRAY(STRING),
  LABEL_ARRAY(LABEL),
  JSON_ARRAY(JSON),
  BINARY_ARRAY(BINARY);

  private final FieldType fieldType;
  private final @Nullable SqlType element;

  SqlType(FieldType fieldType) {
    this.fieldType = fieldType;
    this.element = null;
  }

  SqlType(SqlType element) {
    this.fieldType = element.fieldType;
    this.element = element;
  }

  /** The type of an array of these. */
  public SqlType array() {
    return Stream.of(values())
        .filter(array -> array.element == this)
        .findFirst()
        .orElse(LABEL_ARRAY);
  }

  /** Null unless this is an array. */
  @Nullable SqlType element() {
    return element;
  }

  public Schema schema() {
    return this == SET || isArray()
        ? SchemaBuilder.array(fieldType.schema()).optional().build()
        : fieldType.schema();
  }

  public boolean isArray() {
    return element != null;
  }

  public boolean isInteger() {
    return this == INTEGER || this == UNSIGNED_BIGINT;
  }

  public boolean isGeometry() {
    return this == POINT || this == GEOMETRY;
  }

  public boolean isVector() {
    return this == VECTOR || this == PACKED_VECTOR;
  }

  public boolean isClock() {
    return this == DATETIME || this == TIMESTAMP;
  }

  /** Whether a value's text finds that value again, and sorts as the column does. */
  public boolean canBeKey() {
    return switch (this) {
      case FLOAT, SET, JSON, POINT, GEOMETRY, VECTOR, PACKED_VECTOR -> false;
      default -> !isArray();
    };
  }
}
