package io.rowsync.binlog;

import io.rowsync.database.Column;
import io.rowsync.database.SqlType;
import io.rowsync.record.KeyText;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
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
  private static final Pattern CHARACTER_TYPE = Pattern.compile("(?i).*(CHAR|TEXT|ENUM).*");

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
    if (type == SqlType.ENUM && value.toString().contains("\\")) {
      // Debezium takes labels from the table's definition, and leaves their escapes in.
      throw new Unreadable();
    }
    if (type.isInteger() || type == SqlType.DECIMAL || type == SqlType.ONE_BIT) {
      if (value instanceof Boolean flag) {
        return flag ? "1" : "0";
      }
      if (value instanceof Number number) {
        return number instanceof BigDecimal decimal ? decimal.toPlainString() : number.toString();
      }
    } else if (value instanceof String text
        && (type == SqlType.BINARY
            || type == SqlType.DATE
            || type.isClock()
            || CHARACTER_TYPE.matcher(source.getOrDefault(SOURCE_TYPE, "")).matches())) {
      return text;
    }
    throw new Unreadable();
  }
}
