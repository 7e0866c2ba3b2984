package io.rowsync.database.standard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.rowsync.database.Parameter;
import io.rowsync.database.ResultColumn;
import io.rowsync.database.SqlType;
import io.rowsync.database.Values;
import io.rowsync.database.Wire;
import java.math.BigDecimal;
import java.sql.Date;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Values through JDBC's typed getters and setters, which every driver has. */
record StandardWire(Duration timeout) implements Wire {
  private static final int ROWS_PER_FETCH = 100;

  @Override
  public void bind(PreparedStatement statement, List<Object> values) throws SQLException {
    statement.setFetchSize(ROWS_PER_FETCH);
    statement.setQueryTimeout((int) Math.max(1, timeout.toSeconds()));
    for (int i = 0; i < values.size(); i++) {
      // Only keys are bound, and they hold no NULL.
      Parameter value = (Parameter) values.get(i);
      String text = requireNonNull(value.text());
      switch (value.type()) {
        case INTEGER -> statement.setLong(i + 1, Long.parseLong(text));
        case DATE -> statement.setDate(i + 1, new Date(instant(text).toEpochMilli()), utc());
        case DATETIME -> statement.setTimestamp(i + 1, Timestamp.from(instant(text)), utc());
        case TIMESTAMP -> statement.setObject(i + 1, instant(text).atOffset(ZoneOffset.UTC));
        default -> statement.setObject(i + 1, value.forDriver());
      }
    }
  }

  @Override
  public ResultColumn describe(ResultSet result, int column) throws SQLException {
    ResultSetMetaData metadata = result.getMetaData();
    return ResultColumn.exact(metadata.getColumnLabel(column), type(metadata, column), true);
  }

  @Override
  public byte @Nullable [] read(ResultSet result, int column, SqlType type) throws SQLException {
    if (type == SqlType.BINARY) {
      return result.getBytes(column);
    }
    Object value =
        switch (type) {
          case INTEGER -> result.getLong(column);
          case DECIMAL -> result.getBigDecimal(column);
          case FLOAT -> result.getFloat(column);
          case DOUBLE -> result.getDouble(column);
          case BOOLEAN -> result.getBoolean(column);
          case DATE -> result.getDate(column, utc());
          case DATETIME, TIMESTAMP -> result.getTimestamp(column, utc());
          default -> result.getString(column);
        };
    return value == null || result.wasNull() ? null : text(value).getBytes(UTF_8);
  }

  static SqlType type(ResultSetMetaData metadata, int column) throws SQLException {
    return switch (metadata.getColumnTypeName(column).toLowerCase(Locale.ROOT)) {
      case "uuid", "uniqueidentifier" -> SqlType.UUID;
      case "json" -> SqlType.JSON;
      default -> type(metadata.getColumnType(column));
    };
  }

  private static SqlType type(int jdbcType) {
    return switch (jdbcType) {
      case Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT -> SqlType.INTEGER;
      case Types.DECIMAL, Types.NUMERIC -> SqlType.DECIMAL;
      case Types.REAL -> SqlType.FLOAT;
      case Types.FLOAT, Types.DOUBLE -> SqlType.DOUBLE;
      case Types.BIT, Types.BOOLEAN -> SqlType.BOOLEAN;
      case Types.DATE -> SqlType.DATE;
      case Types.TIMESTAMP -> SqlType.DATETIME;
      case Types.TIMESTAMP_WITH_TIMEZONE -> SqlType.TIMESTAMP;
      case Types.CHAR, Types.VARCHAR, Types.NCHAR, Types.NVARCHAR -> SqlType.STRING;
      case Types.LONGVARCHAR, Types.LONGNVARCHAR, Types.CLOB, Types.NCLOB, Types.SQLXML ->
          SqlType.TEXT;
      case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> SqlType.BINARY;
      default -> SqlType.LABEL;
    };
  }

  @SuppressWarnings("JavaUtilDate") // Not every driver gives java.time's types.
  private static String text(Object value) {
    if (value instanceof Timestamp time) {
      return Values.text(time.toInstant());
    }
    if (value instanceof Date day) {
      return LocalDate.ofInstant(Instant.ofEpochMilli(day.getTime()), ZoneOffset.UTC).toString();
    }
    return value instanceof BigDecimal number ? number.toPlainString() : value.toString();
  }

  private static Instant instant(String text) {
    return Instant.parse((text.contains(" ") ? text.replace(' ', 'T') : text + "T00:00:00") + "Z");
  }

  /** Has no gaps, and so keeps a time without a zone as it is stored. */
  private static Calendar utc() {
    return GregorianCalendar.from(Instant.EPOCH.atZone(ZoneOffset.UTC));
  }
}
