package io.rowsync.sink.write;

import static io.rowsync.record.Records.field;
import static io.rowsync.record.Records.has;

import java.util.Map;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/** Knows Debezium's records by their fields, which are all that is left of them without schemas. */
final class DebeziumEvent {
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
    return row;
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
