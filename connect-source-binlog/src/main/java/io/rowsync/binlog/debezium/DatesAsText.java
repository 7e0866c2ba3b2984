package io.rowsync.binlog.debezium;

import io.debezium.connector.binlog.event.BinlogDateTimeValue;
import io.debezium.connector.binlog.event.BinlogDateValue;
import io.debezium.spi.converter.CustomConverter;
import io.debezium.spi.converter.RelationalColumn;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Properties;
import java.util.Set;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Makes Debezium report dates as the text that a SELECT in UTC gives, impossible ones included. It
 * also replaces the structured types, with which Debezium fails on any column that has a default.
 */
public final class DatesAsText implements CustomConverter<SchemaBuilder, RelationalColumn> {
  private static final DateTimeFormatter FULL_TIME =
      DateTimeFormatter.ofPattern(" HH:mm:ss.SSSSSS", Locale.ROOT);

  @Override
  public void configure(Properties properties) {}

  @Override
  public void converterFor(
      RelationalColumn column, ConverterRegistration<SchemaBuilder> registration) {
    if (Set.of("DATE", "TIME", "DATETIME", "TIMESTAMP")
        .contains(column.typeName().toUpperCase(Locale.ROOT))) {
      int digits = column.length().orElse(0);
      registration.register(SchemaBuilder.string().optional(), value -> text(value, digits));
    }
  }

  private static @Nullable String text(@Nullable Object value, int digits) {
    if (value instanceof ZonedDateTime instant) {
      return text(instant.withZoneSameInstant(ZoneOffset.UTC).toLocalDateTime(), digits);
    }
    if (value instanceof LocalDateTime local) {
      return text(local.toLocalDate(), digits) + time(local.toLocalTime(), digits);
    }
    if (value instanceof LocalDate date) {
      return date.toString();
    }
    if (value instanceof BinlogDateValue odd) {
      String date =
          String.format(Locale.ROOT, "%04d-%02d-%02d", odd.getYear(), odd.getMonth(), odd.getDay());
      return odd instanceof BinlogDateTimeValue full
          ? date
              + time(
                  LocalTime.of(full.getHour(), full.getMinute(), full.getSecond(), full.getNanos()),
                  digits)
          : date;
    }
    // A TIME is only ever compared. Anything else is a column's default, which must not hide a
    // NULL.
    return value instanceof Duration time ? time.toString() : null;
  }

  private static String time(LocalTime time, int digits) {
    String text = FULL_TIME.format(time);
    return text.substring(0, text.indexOf('.') + (digits == 0 ? 0 : digits + 1));
  }
}
