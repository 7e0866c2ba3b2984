package io.rowsync.sink.write;

import static io.rowsync.record.Records.field;
import static io.rowsync.record.Records.has;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/** Knows Debezium's records by their fields, which are all that is left of them without schemas. */
final class DebeziumEvent {
  /** Debezium's default stand-in for a large value that an update left out of the log. */
  private static final String UNAVAILABLE = "__debezium_unavailable_value";

  private static final ByteBuffer UNAVAILABLE_BYTES = ByteBuffer.wrap(UNAVAILABLE.getBytes(UTF_8));

  /** Bytes arrive as this without schemas. */
  private static final String UNAVAILABLE_BASE64 =
      Base64.getEncoder().encodeToString(UNAVAILABLE.getBytes(UTF_8));

  private DebeziumEvent() {}

  static boolean isChange(@Nullable Object value) {
    return has(value, "op")
        && hasSource(value)
        && (has(value, "after") || has(value, "before") || has(value, "message"));
  }

  /** A heartbeat, a schema change, a transaction's boundary or a log message: none is a row. */
  static boolean isAboutTheStream(@Nullable Object key, @Nullable Object value) {
    return (has(key, "serverName") && has(value, "ts_ms") && size(value) == 1)
        || (has(value, "tableChanges") && has(value, "ddl") && has(value, "source"))
        || (has(value, "data_collections") && has(value, "event_count") && has(value, "status"))
        || (isChange(value) && "m".equals(field(value, "op")));
  }

  /** The row after a change; null after a delete. */
  static @Nullable Object row(@Nullable Object change) {
    Object op = field(change, "op");
    if ("d".equals(op)) {
      return null;
    }
    if ("t".equals(op)) {
      // The event has no key, so it has no order against the rows in other partitions.
      throw new DataException(
          "It says that the table was truncated, and the sink deletes only by id. Empty the index and move the connector's offset past this record. To have Debezium leave such events out, set its skipped.operations=t.");
    }
    Object row = field(change, "after");
    if (row == null) {
      throw new DataException("It is a Debezium event with op '" + op + "' and no row in 'after'.");
    }
    if (row instanceof Struct struct) {
      struct.schema().fields().forEach(column -> requireValue(column.name(), struct.get(column)));
    } else if (row instanceof Map<?, ?> map) {
      map.forEach(DebeziumEvent::requireValue);
    }
    return row;
  }

  private static void requireValue(Object column, @Nullable Object value) {
    if (isUnavailable(value)) {
      throw new DataException(
          "Its column '"
              + column
              + "' holds Debezium's placeholder for a value that the database did not log, which would overwrite the real one. Set binlog_row_image=FULL on MySQL or MariaDB, or the table's REPLICA IDENTITY FULL on PostgreSQL.");
    }
  }

  private static boolean isUnavailable(@Nullable Object value) {
    if (value instanceof List<?> array) {
      return array.size() == 1 && isUnavailable(array.get(0));
    }
    return value instanceof String text
        ? text.equals(UNAVAILABLE) || text.equals(UNAVAILABLE_BASE64)
        : UNAVAILABLE_BYTES.equals(value instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : value);
  }

  private static int size(@Nullable Object value) {
    return value instanceof Struct struct
        ? struct.schema().fields().size()
        : value instanceof Map<?, ?> map ? map.size() : 0;
  }

  private static boolean hasSource(@Nullable Object value) {
    Object source = field(value, "source");
    return has(source, "connector") && has(source, "ts_ms");
  }
}
