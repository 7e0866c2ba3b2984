package io.rowsync.database.postgres;

import io.rowsync.database.SchemaChangedException;
import io.rowsync.database.SqlType;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The types of one PostgreSQL database, each looked up once. */
final class PostgresTypes {
  /** What a type is read as, and whether ORDER BY takes it. */
  record Type(SqlType type, boolean sortable) {}

  private static final String DEFINITION =
      """
      SELECT typname, typbasetype, CASE WHEN typinput = 'array_in'::regproc AND typdelim = ',' THEN typelem END,
        typcategory NOT IN ('G', 'C', 'P') AND typname NOT IN ('json', 'xml', '_box')
      FROM pg_catalog.pg_type WHERE oid = ?::oid
      """;

  private final Map<Integer, Type> known = new ConcurrentHashMap<>();

  private volatile int moneyScale;

  /** The digits in the fraction of an amount, which {@code lc_monetary} decides. */
  int moneyScale() {
    return moneyScale;
  }

  /** A domain is read as the type that it restricts. */
  Type of(int oid, Connection connection) throws SQLException {
    Type type = known.get(oid);
    if (type == null) {
      type = lookUp(oid, connection);
      if (type.type() == SqlType.MONEY) {
        moneyScale = lookUpMoneyScale(connection);
      }
      known.put(oid, type);
    }
    return type;
  }

  /** The type to bind a value as; null leaves that to the server. */
  static @Nullable String nameOf(SqlType type) {
    return switch (type) {
      case INTEGER -> "int8";
      case DECIMAL -> "numeric";
      case FLOAT -> "float4";
      case DOUBLE -> "float8";
      case BOOLEAN -> "bool";
      case DATE -> "date";
      case DATETIME -> "timestamp";
      case TIMESTAMP -> "timestamptz";
      case BINARY -> "bytea";
      case UUID -> "uuid";
      default -> null;
    };
  }

  private Type lookUp(int oid, Connection connection) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(DEFINITION)) {
      statement.setInt(1, oid);
      try (ResultSet definition = statement.executeQuery()) {
        if (!definition.next()) {
          throw new SchemaChangedException("A column's type was dropped");
        }
        int base = (int) definition.getLong(2);
        int element = (int) definition.getLong(3);
        if (base != 0) {
          return of(base, connection);
        }
        if (element != 0) {
          Type each = of(element, connection);
          return new Type(each.type().array(), each.sortable());
        }
        return new Type(named(definition.getString(1)), definition.getBoolean(4));
      }
    }
  }

  private static int lookUpMoneyScale(Connection connection) throws SQLException {
    try (PreparedStatement statement =
            connection.prepareStatement("SELECT scale(0::money::numeric)");
        ResultSet scale = statement.executeQuery()) {
      scale.next();
      return scale.getInt(1);
    }
  }

  private static SqlType named(String name) {
    return switch (name) {
      case "int2", "int4", "int8", "oid" -> SqlType.INTEGER;
      case "numeric" -> SqlType.DECIMAL;
      case "float4" -> SqlType.FLOAT;
      case "float8" -> SqlType.DOUBLE;
      case "bool" -> SqlType.BOOLEAN;
      case "date" -> SqlType.DATE;
      case "timestamp" -> SqlType.DATETIME;
      case "timestamptz" -> SqlType.TIMESTAMP;
      case "time" -> SqlType.TIME;
      case "text", "varchar", "bpchar", "citext", "name" -> SqlType.STRING;
      case "xml", "tsvector" -> SqlType.TEXT;
      case "json", "jsonb" -> SqlType.JSON;
      case "bytea" -> SqlType.BINARY;
      case "uuid" -> SqlType.UUID;
      case "money" -> SqlType.MONEY;
      case "vector", "halfvec" -> SqlType.VECTOR;
      default -> SqlType.LABEL;
    };
  }
}
