package io.rowsync.binlog;

import io.rowsync.source.db.Column;
import io.rowsync.source.db.KeyText;
import io.rowsync.source.db.SqlType;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** Reads the row images in Debezium's events. */
final class Images {
  /** The value's text cannot be rebuilt from the event, so the sweep must find the row. */
  static final class Unreadable extends Exception {
    private static final long serialVersionUID = 1L;

    Unreadable() {
      super(null, null, false, false);
    }
  }

  private static final String SOURCE_TYPE = "__debezium.source.column.type";
  private static final String SOURCE_LENGTH = "__debezium.source.column.length";
  private static final Pattern CHARACTER_TYPE = Pattern.compile("(?i).*(CHAR|TEXT|ENUM).*");
  private static final DateTimeFormatter DATE_TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS", Locale.ROOT);
  private static final int WHOLE_SECONDS_LENGTH = "2022-08-12 14:42:17".length();

  private Images() {}

  /** A column that Debezium leaves out, not knowing its type, counts as changed. */
  static boolean differ(Struct before, Struct after, List<Column> columns) {
    for (Column column : columns) {
      String name = column.name();
      if (before.schema().field(name) == null
          || !Objects.deepEquals(before.getWithoutDefault(name), after.getWithoutDefault(name))) {
        return true;
      }
    }
    return false;
  }

  /** The columns' values as the key text that a SELECT would give; null if one is NULL. */
  static @Nullable String keyText(Struct image, List<Column> columns) throws Unreadable {
    List<String> values = new ArrayList<>(columns.size());
    for (Column column : columns) {
      Field field = image.schema().field(column.name());
      if (field == null) {
        throw new Unreadable();
      }
      Object value = image.getWithoutDefault(column.name());
      if (value == null) {
        return null;
      }
      values.add(text(column.type(), field.schema(), value));
    }
    return KeyText.of(values);
  }

  private static String text(SqlType type, Schema schema, Object value) throws Unreadable {
    Map<String, String> source = Objects.requireNonNullElse(schema.parameters(), Map.of());
    if (type.isInteger() || type == SqlType.DECIMAL || type == SqlType.ONE_BIT) {
      if (value instanceof Boolean flag) {
        return flag ? "1" : "0";
      }
      if (value instanceof Number number) {
        return number instanceof BigDecimal decimal ? decimal.toPlainString() : number.toString();
      }
    } else if (type.isClock() || type == SqlType.DATE) {
      return dateText(
          type,
          String.valueOf(schema.name()),
          value,
          Integer.parseInt(source.getOrDefault(SOURCE_LENGTH, "0")));
    } else if (value instanceof String text
        && (type == SqlType.BINARY
            || CHARACTER_TYPE.matcher(source.getOrDefault(SOURCE_TYPE, "")).matches())) {
      return text;
    }
    throw new Unreadable();
  }

  private static String dateText(SqlType type, String schemaName, Object value, int fractionDigits)
      throws Unreadable {
    Instant instant =
        switch (schemaName) {
          case "io.debezium.time.Date" -> Instant.EPOCH.plus((Integer) value, ChronoUnit.DAYS);
          case "io.debezium.time.Timestamp" -> Instant.ofEpochMilli((Long) value);
          case "io.debezium.time.MicroTimestamp" ->
              Instant.EPOCH.plus((Long) value, ChronoUnit.MICROS);
          case "io.debezium.time.ZonedTimestamp" ->
              OffsetDateTime.parse((String) value).toInstant();
          default -> throw new Unreadable();
        };
    if (instant.equals(Instant.EPOCH)) {
      // Debezium reports a zero date as this too.
      throw new Unreadable();
    }
    String text = DATE_TIME.format(instant.atOffset(ZoneOffset.UTC));
    return text.substring(
        0,
        type == SqlType.DATE
            ? text.indexOf(' ')
            : WHOLE_SECONDS_LENGTH + (fractionDigits == 0 ? 0 : fractionDigits + 1));
  }
}
