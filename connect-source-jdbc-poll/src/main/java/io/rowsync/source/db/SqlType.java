package io.rowsync.source.db;

import io.rowsync.record.FieldType;
import java.util.Locale;
import java.util.regex.Pattern;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;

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
  EPOCH_SECONDS(FieldType.DATE_TIME);

  private static final Pattern FIRST_WORD = Pattern.compile("[ (]");

  private final FieldType fieldType;

  SqlType(FieldType fieldType) {
    this.fieldType = fieldType;
  }

  /**
   * Reads a type as the catalogue or a driver spells it.
   *
   * @param bits the width, if the type is BIT
   */
  public static SqlType of(String typeName, int bits) {
    String name = typeName.toLowerCase(Locale.ROOT);
    return switch (FIRST_WORD.split(name, 2)[0]) {
      case "tinyint", "smallint", "mediumint", "int", "integer", "year", "boolean" -> INTEGER;
      case "bigint" -> name.contains("unsigned") ? UNSIGNED_BIGINT : INTEGER;
      case "decimal" -> DECIMAL;
      case "float" -> FLOAT;
      case "double" -> DOUBLE;
      case "bit" -> bits <= 1 ? ONE_BIT : bits < Long.SIZE ? BITS : SIXTY_FOUR_BITS;
      case "date" -> DATE;
      case "datetime" -> DATETIME;
      case "timestamp" -> TIMESTAMP;
      case "time" -> TIME;
      case "tinytext", "text", "mediumtext", "longtext" -> TEXT;
      case "enum" -> ENUM;
      case "set" -> SET;
      case "json" -> JSON;
      case "binary", "varbinary", "tinyblob", "blob", "mediumblob", "longblob", "vector" -> BINARY;
      case "point" -> POINT;
      case "geometry",
          "linestring",
          "polygon",
          "multipoint",
          "multilinestring",
          "multipolygon",
          "geometrycollection",
          "geomcollection" ->
          GEOMETRY;
      default -> STRING;
    };
  }

  public Schema schema() {
    return this == SET
        ? SchemaBuilder.array(fieldType.schema()).optional().build()
        : fieldType.schema();
  }

  public boolean isInteger() {
    return this == INTEGER || this == UNSIGNED_BIGINT;
  }

  public boolean isGeometry() {
    return this == POINT || this == GEOMETRY;
  }

  public boolean isClock() {
    return this == DATETIME || this == TIMESTAMP;
  }

  /** Whether a value's text finds that value again, and sorts as the column does. */
  public boolean canBeKey() {
    return switch (this) {
      case FLOAT, SET, JSON, POINT, GEOMETRY -> false;
      default -> true;
    };
  }
}
