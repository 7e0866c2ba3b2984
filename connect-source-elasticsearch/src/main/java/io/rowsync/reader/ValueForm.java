package io.rowsync.reader;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rowsync.elasticsearch.search.Columns;
import io.rowsync.elasticsearch.search.Hit;
import io.rowsync.record.FieldType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.jspecify.annotations.Nullable;

/** What a document is handed to Connect as, so that the connector's converter rounds no number. */
enum ValueForm {
  /** The stored JSON, unparsed. */
  TEXT,
  /** A map for transforms to work on. */
  EXACT_MAP,
  /** Without a schema other converters take no BigDecimal, so one that no double equals is text. */
  PORTABLE_MAP;

  static ValueForm of(ReaderConfig config) {
    String converter = config.given("value.converter").replaceFirst("^.*\\.", "");
    if (converter.matches("String(Converter)?")) {
      return TEXT;
    }
    if (!converter.matches("Document(Converter)?")) {
      return PORTABLE_MAP;
    }
    return config.given("transforms").isEmpty() ? TEXT : EXACT_MAP;
  }

  SchemaAndValue value(Hit hit, Columns columns) {
    return switch (this) {
      case TEXT ->
          new SchemaAndValue(FieldType.JSON.schema(), new String(columns.json(hit), UTF_8));
      case EXACT_MAP -> new SchemaAndValue(null, columns.values(hit));
      case PORTABLE_MAP -> new SchemaAndValue(null, portable(columns.values(hit)));
    };
  }

  static @Nullable Object portable(@Nullable Object value) {
    if (value instanceof Map<?, ?> members) {
      Map<Object, @Nullable Object> copy = new LinkedHashMap<>();
      members.forEach((name, member) -> copy.put(name, portable(member)));
      return copy;
    }
    if (value instanceof List<?> elements) {
      return elements.stream().map(ValueForm::portable).toList();
    }
    if (value instanceof BigDecimal decimal) {
      double near = decimal.doubleValue();
      boolean same = Double.isFinite(near) && BigDecimal.valueOf(near).compareTo(decimal) == 0;
      return same ? (Object) near : decimal.toString();
    }
    return value instanceof BigInteger ? value.toString() : value;
  }
}
