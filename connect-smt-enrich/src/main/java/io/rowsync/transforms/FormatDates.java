package io.rowsync.transforms;

import io.rowsync.record.FieldType;
import io.rowsync.record.FormattedDate;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/** Writes dates and times in a {@code java.time} pattern, to the nanosecond if it asks for that. */
public final class FormatDates<R extends ConnectRecord<R>> extends FieldTransform<R> {
  static final String EPOCH_UNIT = "epoch.unit";
  private static final String FORMAT = "format";
  private static final String TIMEZONE = "timezone";

  @Override
  public ConfigDef config() {
    return new ConfigDef()
        .define(
            FORMAT,
            ConfigDef.Type.STRING,
            ConfigDef.NO_DEFAULT_VALUE,
            parsedBy(DateTimeFormatter::ofPattern),
            ConfigDef.Importance.HIGH,
            "A java.time pattern, such as yyyy-MM-dd HH:mm:ss.SSSSSS.")
        .define(
            FIELDS,
            ConfigDef.Type.LIST,
            "",
            ConfigDef.Importance.HIGH,
            "The fields to format. By default, all that have a date type.")
        .define(
            TIMEZONE,
            ConfigDef.Type.STRING,
            "UTC",
            parsedBy(ZoneId::of),
            ConfigDef.Importance.MEDIUM,
            "The zone to show instants in. A value without a zone keeps its day and time.")
        .define(
            EPOCH_UNIT,
            ConfigDef.Type.STRING,
            "",
            ConfigDef.CaseInsensitiveValidString.in(
                "", "days", "seconds", "millis", "micros", "nanos"),
            ConfigDef.Importance.LOW,
            "What a plain number counts since 1970: days, seconds, millis, micros or nanos.");
  }

  private static ConfigDef.Validator parsedBy(Function<String, ?> parser) {
    return (key, value) -> {
      if (!(value instanceof String text) || text.isEmpty()) {
        throw new ConfigException(key, value, "It must not be empty");
      }
      try {
        var unused = parser.apply(text);
      } catch (IllegalArgumentException | DateTimeException e) {
        throw new ConfigException(key, value, e.getMessage());
      }
    };
  }

  @Override
  FieldRule rule(AbstractConfig config) {
    String unit = config.getString(EPOCH_UNIT).toUpperCase(Locale.ROOT);
    return new Rule(
        paths(config),
        config.getString(FORMAT),
        ZoneId.of(config.getString(TIMEZONE)),
        unit.isEmpty() ? null : ChronoUnit.valueOf(unit));
  }

  private record Rule(
      Set<String> paths, String pattern, ZoneId zone, @Nullable ChronoUnit epochUnit)
      implements FieldRule {
    @Override
    public @Nullable Rewrite at(String path, @Nullable Schema schema) {
      DateTimeFormatter formatter = DateTimeFormatter.ofPattern(pattern, Locale.ENGLISH);
      Temporals.Reader typed = schema == null ? null : Temporals.of(schema);
      boolean timeOfDay = schema != null && Temporals.isTimeOfDay(schema);
      boolean chosen =
          paths.isEmpty()
              ? typed != null && (!timeOfDay || fitsTimeOfDay(formatter))
              : paths.contains(path);
      if (!chosen) {
        return null;
      }
      Temporals.Reader reader =
          typed != null ? typed : value -> Temporals.untyped(value, epochUnit);
      return new Rewrite(
          timeOfDay ? FieldType.KEYWORD.schema() : FormattedDate.schema(pattern),
          value -> {
            try {
              return formatter.format(inZone(reader.read(value)));
            } catch (DateTimeException | ArithmeticException e) {
              throw new DataException("Cannot format field '" + path + "': " + e.getMessage(), e);
            }
          });
    }

    private TemporalAccessor inZone(TemporalAccessor value) {
      if (value instanceof Instant instant) {
        return instant.atZone(zone);
      }
      if (value instanceof LocalDateTime local) {
        ZonedDateTime zoned = local.atZone(zone);
        // A time that daylight saving skips would otherwise move by an hour.
        return zoned.toLocalDateTime().equals(local)
            ? zoned
            : local.atZone(zone.getRules().getOffset(local));
      }
      return value;
    }

    private static boolean fitsTimeOfDay(DateTimeFormatter formatter) {
      try {
        formatter.formatTo(LocalTime.NOON, new StringBuilder());
        return true;
      } catch (DateTimeException e) {
        return false;
      }
    }
  }
}
