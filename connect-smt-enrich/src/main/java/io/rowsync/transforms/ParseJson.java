package io.rowsync.transforms;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rowsync.json.DocumentWriter;
import io.rowsync.json.Json;
import io.rowsync.record.FieldType;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/**
 * Turns JSON text into the value that it spells.
 *
 * <p>No schema fits every JSON value, so a typed field keeps its text and becomes {@link
 * FieldType#JSON}, which Rowsync's converter and sink write as the value itself.
 */
public final class ParseJson<R extends ConnectRecord<R>> extends FieldTransform<R> {
  private static final String KEEP_INVALID = "keep.invalid";

  @Override
  public ConfigDef config() {
    return requiringFields("The text fields that hold JSON.")
        .define(
            KEEP_INVALID,
            ConfigDef.Type.BOOLEAN,
            false,
            ConfigDef.Importance.LOW,
            "Whether text that is not JSON stays text instead of being an error, and blank text becomes null.");
  }

  @Override
  FieldRule rule(AbstractConfig config) {
    return new Rule(paths(config), config.getBoolean(KEEP_INVALID));
  }

  private record Rule(Set<String> paths, boolean keepsInvalid) implements FieldRule {
    @Override
    public @Nullable Rewrite at(String path, @Nullable Schema schema) {
      if (!paths.contains(path)) {
        return null;
      }
      if (schema == null) {
        return new Rewrite(
            null,
            value -> value instanceof String ? withDoubles(parse(path, mended(value))) : value);
      }
      return new Rewrite(
          FieldType.JSON.schema(),
          value -> {
            Object json = mended(value);
            return parse(path, json) == null ? null : json;
          });
    }

    private Object mended(Object value) {
      if (!keepsInvalid || !(value instanceof String text) || Json.isValid(text)) {
        return value;
      }
      return text.isBlank() ? "null" : new String(DocumentWriter.write(null, text), UTF_8);
    }
  }

  private static @Nullable Object parse(String path, Object value) {
    if (!(value instanceof String text)) {
      throw notText(path);
    }
    try {
      return Json.parse(text.getBytes(UTF_8));
    } catch (DataException e) {
      throw new DataException("Field '" + path + "': " + e.getMessage(), e);
    }
  }

  /**
   * Kafka's converters refuse a schemaless BigDecimal, so one stays only if a double would round.
   */
  static @Nullable Object withDoubles(@Nullable Object value) {
    if (value instanceof List<?> list) {
      return list.stream().map(ParseJson::withDoubles).toList();
    }
    if (value instanceof Map<?, ?> map) {
      Map<Object, @Nullable Object> copy = new LinkedHashMap<>();
      map.forEach((key, member) -> copy.put(key, withDoubles(member)));
      return copy;
    }
    if (value instanceof BigDecimal decimal
        && Double.isFinite(decimal.doubleValue())
        && BigDecimal.valueOf(decimal.doubleValue()).compareTo(decimal) == 0) {
      return decimal.doubleValue();
    }
    return value;
  }
}
