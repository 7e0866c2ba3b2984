package io.rowsync.database.mysql;

import io.rowsync.database.SqlType;
import java.util.Locale;
import java.util.regex.Pattern;

/** The types of MySQL and MariaDB. */
final class MySqlTypes {
  private static final Pattern FIRST_WORD = Pattern.compile("[ (]");

  private MySqlTypes() {}

  /**
   * Reads a type as the catalogue or a driver spells it.
   *
   * @param bits the width, if the type is BIT
   */
  static SqlType of(String typeName, int bits) {
    String name = typeName.toLowerCase(Locale.ROOT);
    return switch (FIRST_WORD.split(name, 2)[0]) {
      case "tinyint", "smallint", "mediumint", "int", "integer", "year", "boolean" ->
          SqlType.INTEGER;
      case "bigint" -> name.contains("unsigned") ? SqlType.UNSIGNED_BIGINT : SqlType.INTEGER;
      case "decimal" -> SqlType.DECIMAL;
      case "float" -> SqlType.FLOAT;
      case "double" -> SqlType.DOUBLE;
      case "bit" ->
          bits <= 1 ? SqlType.ONE_BIT : bits < Long.SIZE ? SqlType.BITS : SqlType.SIXTY_FOUR_BITS;
      case "date" -> SqlType.DATE;
      case "datetime" -> SqlType.DATETIME;
      case "timestamp" -> SqlType.TIMESTAMP;
      case "time" -> SqlType.TIME;
      case "tinytext", "text", "mediumtext", "longtext" -> SqlType.TEXT;
      case "enum" -> SqlType.ENUM;
      case "set" -> SqlType.SET;
      case "json" -> SqlType.JSON;
      case "binary", "varbinary", "tinyblob", "blob", "mediumblob", "longblob" -> SqlType.BINARY;
      case "vector" -> SqlType.PACKED_VECTOR;
      case "point" -> SqlType.POINT;
      case "geometry",
          "linestring",
          "polygon",
          "multipoint",
          "multilinestring",
          "multipolygon",
          "geometrycollection",
          "geomcollection" ->
          SqlType.GEOMETRY;
      default -> SqlType.STRING;
    };
  }
}
