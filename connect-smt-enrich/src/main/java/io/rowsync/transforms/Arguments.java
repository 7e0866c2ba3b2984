package io.rowsync.transforms;

import io.rowsync.database.Sql;
import io.rowsync.plugin.Nearest;
import io.rowsync.record.DebeziumType;
import io.rowsync.record.FieldType;
import io.rowsync.record.Records;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.Date;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.data.Time;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads the values of a query's parameters from a record. Bytes are given as a ByteBuffer. */
final class Arguments {
  private static final Logger LOG = LoggerFactory.getLogger(Arguments.class);
  private static final DateTimeFormatter DAY = utc("uuuu-MM-dd");
  private static final DateTimeFormatter TIME_OF_DAY = utc("HH:mm:ss.SSS");
  private static final DateTimeFormatter BOTH = utc("uuuu-MM-dd HH:mm:ss.SSS");

  private static final Pattern OFFSET = Pattern.compile("[+-]\\d\\d:\\d\\d$");

  private final Set<String> reportedMissing = new HashSet<>();

  /** Within an array that the target is in, a path means the same element. */
  List<Object> of(List<String> paths, Map<String, Object> around, @Nullable Schema types) {
    return paths.stream().map(path -> bound(path, read(path, around), type(types, path))).toList();
  }

  private @Nullable Object read(String path, Map<String, Object> around) {
    int start = path.lastIndexOf('.') + 1;
    while (!around.containsKey(path.substring(0, start))) {
      start = path.lastIndexOf('.', start - 2) + 1;
    }
    Object value = around.get(path.substring(0, start));
    for (String name : path.substring(start).split("\\.", -1)) {
      value = value == null ? null : member(value, name, path);
    }
    return value;
  }

  private @Nullable Object member(Object parent, String name, String path) {
    if (parent instanceof Map<?, ?> map) {
      // Producers of schemaless JSON often leave nulls out.
      if (!map.containsKey(name) && reportedMissing.add(path)) {
        LOG.warn("A record has no field '{}', so it is looked up as NULL.", path);
      }
      return map.get(name);
    }
    List<Field> fields = parent instanceof Struct struct ? struct.schema().fields() : List.of();
    for (Field field : fields) {
      if (field.name().equals(name)) {
        return Records.field((Struct) parent, field);
      }
    }
    throw new DataException(
        "The record has no field for the query's :%s.%s To enrich only some topics, give the transform a predicate."
            .formatted(path, Nearest.hint(name, fields.stream().map(Field::name).toList())));
  }

  private static @Nullable Schema type(@Nullable Schema record, String path) {
    Schema schema = record;
    for (String name : path.split("\\.", -1)) {
      while (schema != null && schema.type() == Schema.Type.ARRAY) {
        schema = schema.valueSchema();
      }
      Field field =
          schema != null && schema.type() == Schema.Type.STRUCT ? schema.field(name) : null;
      schema = field == null ? null : field.schema();
    }
    return schema;
  }

  @SuppressWarnings("JavaUtilDate") // Connect's logical types are java.util.Date.
  private static Object bound(String path, @Nullable Object value, @Nullable Schema schema) {
    FieldType type = schema == null ? null : FieldType.of(schema);
    if (value == null) {
      return Sql.NULL;
    }
    DebeziumType debezium = DebeziumType.of(schema);
    if (debezium != null) {
      return bound(path, debezium.conversion().apply(value), debezium.schema());
    }
    if (value instanceof String text) {
      // Against text, the server would compare numbers as doubles.
      if (type == FieldType.DECIMAL || type == FieldType.UNSIGNED_LONG) {
        return new BigDecimal(text);
      }
      if (type == FieldType.DATE_TIME) {
        return dateTime(text);
      }
      return type == FieldType.BINARY ? ByteBuffer.wrap(Base64.getDecoder().decode(text)) : text;
    }
    if (value instanceof Date date) {
      boolean time = schema != null && Time.LOGICAL_NAME.equals(schema.name());
      return (time ? TIME_OF_DAY : type == FieldType.DATE ? DAY : BOTH)
          .format(Instant.ofEpochMilli(date.getTime()));
    }
    if (value instanceof byte[] bytes) {
      return ByteBuffer.wrap(bytes);
    }
    if (value instanceof Number || value instanceof Boolean || value instanceof ByteBuffer) {
      return value;
    }
    throw new DataException("The query's :" + path + " is an object or an array, not one value.");
  }

  /** The session is in the server's zone, so an instant is left to the server to convert. */
  private static Object dateTime(String text) {
    if (!text.endsWith("Z")) {
      return OFFSET.matcher(text).replaceFirst("");
    }
    return Instant.parse(text);
  }

  private static DateTimeFormatter utc(String pattern) {
    return DateTimeFormatter.ofPattern(pattern).withZone(ZoneOffset.UTC);
  }
}
