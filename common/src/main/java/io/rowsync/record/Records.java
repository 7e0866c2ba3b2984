package io.rowsync.record;

import static java.nio.charset.StandardCharsets.UTF_8;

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

  /** A default stands in only for a required field: an optional one's null is a real NULL. */
  public static @Nullable Object field(Struct struct, Field field) {
    boolean hidesNull = field.schema().isOptional() && field.schema().defaultValue() != null;
    return hidesNull ? struct.getWithoutDefault(field.name()) : struct.get(field);
  }
}
