package io.rowsync.record;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Map;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.header.Header;
import org.jspecify.annotations.Nullable;

/** Reads the parts of a Connect record. */
public final class Records {
  private Records() {}

  /** A header's text, whether the header converter made a string of it or left bytes. */
  public static @Nullable String header(ConnectRecord<?> record, String name) {
    Header header = record.headers().lastWithName(name);
    return header == null ? null : text(header.value());
  }

  /** Null unless the value is a string or bytes. */
  public static @Nullable String text(@Nullable Object value) {
    return value instanceof String text
        ? text
        : value instanceof byte[] bytes ? new String(bytes, UTF_8) : null;
  }

  /** Whether the value is a struct or a map with this field. */
  public static boolean has(@Nullable Object value, String name) {
    return value instanceof Struct struct
        ? struct.schema().field(name) != null
        : value instanceof Map<?, ?> map && map.containsKey(name);
  }

  /** A field of a struct or a map; null if it has none. */
  public static @Nullable Object field(@Nullable Object value, String name) {
    if (value instanceof Struct struct) {
      Field field = struct.schema().field(name);
      return field == null ? null : field(struct, field);
    }
    return value instanceof Map<?, ?> map ? map.get(name) : null;
  }

  /** A default stands in only for a required field: an optional one's null is a real NULL. */
  public static @Nullable Object field(Struct struct, Field field) {
    boolean hidesNull = field.schema().isOptional() && field.schema().defaultValue() != null;
    return hidesNull ? struct.getWithoutDefault(field.name()) : struct.get(field);
  }
}
