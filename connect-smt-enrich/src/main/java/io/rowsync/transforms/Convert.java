package io.rowsync.transforms;

import io.rowsync.record.FieldType;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/** Changes the type of fields. Unlike Kafka's Cast, it reads decimals and reaches nested fields. */
public final class Convert<R extends ConnectRecord<R>> extends FieldTransform<R> {
  private static final String TO = "to";
  private static final List<String> TRUE_WORDS = List.of("true", "t", "yes", "y", "1", "1.0");
  private static final List<String> FALSE_WORDS = List.of("false", "f", "no", "n", "0", "0.0", "");
  private static final int LONG_DIGITS = 19;

  private static final Map<String, Goal> GOALS =
      Map.of(
          "integer",
          new Goal(FieldType.LONG, Set.of(FieldType.UNSIGNED_LONG), Convert::toLong),
          "float",
          new Goal(FieldType.DOUBLE, Set.of(FieldType.FLOAT), Convert::toDouble),
          "boolean",
          new Goal(FieldType.BOOLEAN, Set.of(), Convert::toBoolean),
          "string",
          new Goal(
              FieldType.STRING,
              Set.of(
                  FieldType.TEXT,
                  FieldType.KEYWORD,
                  FieldType.DATE,
                  FieldType.DATE_TIME,
                  FieldType.BINARY),
              Convert::toText),
          "geo_point",
          new Goal(FieldType.GEO_POINT, Set.of(), Convert::toPoint));

  /**
   * A type to convert to.
   *
   * @param alike the types that need no change
   */
  private record Goal(FieldType type, Set<FieldType> alike, Function<Object, Object> conversion) {}

  @Override
  public ConfigDef config() {
    return requiringFields("The fields to convert.")
        .define(
            TO,
            ConfigDef.Type.STRING,
            ConfigDef.NO_DEFAULT_VALUE,
            ConfigDef.ValidString.in(GOALS.keySet().stream().sorted().toArray(String[]::new)),
            ConfigDef.Importance.HIGH,
            "integer, float, boolean, string or geo_point.");
  }

  @Override
  FieldRule rule(AbstractConfig config) {
    return new Rule(paths(config), config.getString(TO));
  }

  private record Rule(Set<String> paths, String to) implements FieldRule {
    @Override
    public @Nullable Rewrite at(String path, @Nullable Schema schema) {
      Goal goal = GOALS.get(to);
      if (goal == null || !paths.contains(path)) {
        return null;
      }
      if (schema != null) {
        FieldType from = FieldType.of(schema);
        if (from == null || from == goal.type() || goal.alike().contains(from)) {
          return null;
        }
      }
      return new Rewrite(
          schema == null ? null : goal.type().schema(),
          value -> {
            try {
              return value instanceof Map ? value : goal.conversion().apply(value);
            } catch (IllegalArgumentException | ArithmeticException e) {
              throw new DataException("Field '" + path + "' cannot become " + to + ".", e);
            }
          });
    }
  }

  private static BigDecimal number(Object value) {
    if (value instanceof Boolean flag) {
      return flag ? BigDecimal.ONE : BigDecimal.ZERO;
    }
    return new BigDecimal(value.toString().strip().replace(",", ""));
  }

  private static Object toText(Object value) {
    return value instanceof BigDecimal number ? number.toPlainString() : value.toString();
  }

  private static Object toLong(Object value) {
    BigDecimal number = number(value);
    // Text such as 1e999999999 must not be written out in full.
    long wholeDigits = (long) number.precision() - number.scale();
    if (wholeDigits > LONG_DIGITS) {
      throw new ArithmeticException("Too large");
    }
    return wholeDigits <= 0 ? 0L : number.toBigInteger().longValueExact();
  }

  private static Object toDouble(Object value) {
    double number = number(value).doubleValue();
    if (!Double.isFinite(number)) {
      throw new ArithmeticException("Too large");
    }
    return number;
  }

  private static Object toBoolean(Object value) {
    String word = value.toString().toLowerCase(Locale.ROOT);
    return TRUE_WORDS.contains(word)
        || (!FALSE_WORDS.contains(word) && number(value).signum() != 0);
  }

  private static Object toPoint(Object value) {
    String[] parts = value.toString().split(",", -1);
    if (parts.length != 2) {
      throw new IllegalArgumentException("Not lat,lon");
    }
    return "{\"lat\":" + toDouble(parts[0]) + ",\"lon\":" + toDouble(parts[1]) + "}";
  }
}
