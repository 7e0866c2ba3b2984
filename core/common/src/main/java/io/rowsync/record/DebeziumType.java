package io.rowsync.record;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/**
 * One of Debezium's logical types, as the type that Rowsync's source gives the same column.
 *
 * @param conversion from Debezium's value, never null, to a value of {@code schema}
 */
public record DebeziumType(Schema schema, UnaryOperator<Object> conversion) {
  private static final String PREFIX = "io.debezium.";
  private static final Schema LABELS =
      SchemaBuilder.array(FieldType.KEYWORD.schema()).optional().build();

  /** Null for any other schema. */
  public static @Nullable DebeziumType of(@Nullable Schema schema) {
    if (schema == null || schema.name() == null || !schema.name().startsWith(PREFIX)) {
      return null;
    }
    return switch (schema.name()) {
      case PREFIX + "time.Date" ->
          as(FieldType.DATE, days -> LocalDate.ofEpochDay(count(days)).toString());
      case PREFIX + "time.Timestamp" -> dateTime(ChronoUnit.MILLIS);
      case PREFIX + "time.MicroTimestamp" -> dateTime(ChronoUnit.MICROS);
      case PREFIX + "time.NanoTimestamp" -> dateTime(ChronoUnit.NANOS);
      case PREFIX + "time.ZonedTimestamp" -> as(FieldType.DATE_TIME, text -> text);
      case PREFIX + "time.Time" -> time(ChronoUnit.MILLIS);
      case PREFIX + "time.MicroTime" -> time(ChronoUnit.MICROS);
      case PREFIX + "time.NanoTime" -> time(ChronoUnit.NANOS);
      case PREFIX + "time.IsoDate" -> as(FieldType.DATE, DebeziumType::withoutZone);
      case PREFIX + "time.IsoTimestamp" -> as(FieldType.DATE_TIME, DebeziumType::withoutZone);
      case PREFIX + "time.IsoTime" -> as(FieldType.KEYWORD, DebeziumType::withoutZone);
      case PREFIX + "time.ZonedTime", PREFIX + "data.Enum", PREFIX + "data.Uuid" ->
          as(FieldType.KEYWORD, text -> text);
      case PREFIX + "data.EnumSet" -> new DebeziumType(LABELS, DebeziumType::labels);
      case PREFIX + "data.Json" -> as(FieldType.JSON, text -> text);
      case PREFIX + "data.Bits" ->
          as(fitsLong(schema) ? FieldType.LONG : FieldType.UNSIGNED_LONG, DebeziumType::bits);
      case PREFIX + "data.VariableScaleDecimal" -> as(FieldType.DECIMAL, DebeziumType::decimal);
      case PREFIX + "data.geometry.Point" -> as(FieldType.GEO_POINT, DebeziumType::geoJson);
      case PREFIX + "data.geometry.Geometry", PREFIX + "data.geometry.Geography" ->
          as(FieldType.GEO_SHAPE, DebeziumType::geoJson);
      default -> null;
    };
  }

  private static DebeziumType as(FieldType type, UnaryOperator<Object> conversion) {
    return new DebeziumType(type.schema(), conversion);
  }

  /** Debezium counts a time without a zone as if it were in UTC. */
  private static DebeziumType dateTime(ChronoUnit unit) {
    return as(FieldType.DATE_TIME, value -> withoutZone(Instant.EPOCH.plus(count(value), unit)));
  }

  /** MySQL's TIME is a duration: it may be negative, or longer than a day. */
  private static DebeziumType time(ChronoUnit unit) {
    return as(
        FieldType.KEYWORD,
        value -> {
          Duration time = Duration.of(count(value), unit).abs();
          String fraction =
              String.format(Locale.ROOT, ".%09d", time.toNanosPart())
                  .replaceFirst("\\.?(000)+$", "");
          return String.format(
              Locale.ROOT,
              "%s%02d:%02d:%02d%s",
              count(value) < 0 ? "-" : "",
              time.toHours(),
              time.toMinutesPart(),
              time.toSecondsPart(),
              fraction);
        });
  }

  private static long count(Object value) {
    return ((Number) value).longValue();
  }

  private static String withoutZone(Object value) {
    String text = value.toString();
    return text.endsWith("Z") ? text.substring(0, text.length() - 1) : text;
  }

  private static List<String> labels(Object set) {
    return set.equals("") ? List.of() : List.of(set.toString().split(",", -1));
  }

  private static boolean fitsLong(Schema bits) {
    return bits.parameters() != null
        && Integer.parseInt(bits.parameters().getOrDefault("length", "64")) < Long.SIZE;
  }

  private static BigInteger bits(Object value) {
    ByteBuffer littleEndian = buffer(value);
    byte[] bigEndian = new byte[littleEndian.remaining()];
    for (int i = bigEndian.length - 1; i >= 0; i--) {
      bigEndian[i] = littleEndian.get();
    }
    return new BigInteger(1, bigEndian);
  }

  private static BigDecimal decimal(Object value) {
    Struct decimal = (Struct) value;
    return new BigDecimal(new BigInteger(decimal.getBytes("value")), decimal.getInt32("scale"));
  }

  private static String geoJson(Object value) {
    Struct geometry = (Struct) value;
    Object wkb = geometry.get("wkb");
    return wkb == null
        ? "{\"type\":\"Point\",\"coordinates\":["
            + geometry.get("x")
            + ","
            + geometry.get("y")
            + "]}"
        : GeoJsonWriter.text(buffer(wkb));
  }

  private static ByteBuffer buffer(Object bytes) {
    return bytes instanceof ByteBuffer buffer
        ? buffer.duplicate()
        : ByteBuffer.wrap((byte[]) bytes);
  }
}
