package io.rowsync.record;

import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/**
 * The types header of a schemaless record. A transform may have changed the value since the header
 * was written, so a type counts only where the value still fits it.
 */
public final class Hints {
  private static final Pattern ISO_DATE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d(T.*)?");

  private final Schema types;

  public Hints(String header) {
    types = TypesHeader.decode(header);
    if (TypesHeader.isRendered(header) && hasJsonText(types)) {
      throw new DataException(
          "DocumentConverter wrote its value, and another converter may change its decimals or JSON."
              + " Set the sink's value.converter to io.rowsync.json.DocumentConverter.");
    }
  }

  /** The types of the fields that are present and fit; the same instance if all do. */
  public Schema fitting(Map<?, ?> document) {
    return fitStruct(types, document);
  }

  private static @Nullable Schema fit(Schema hint, @Nullable Object value) {
    if (value == null) {
      return hint;
    }
    FieldType scalar = FieldType.of(hint);
    if (scalar != null) {
      return fits(scalar, value) ? hint : null;
    }
    if (value instanceof List<?> list) {
      return hint.type() == Schema.Type.ARRAY ? fitArray(hint, list) : null;
    }
    if (value instanceof Map<?, ?> map && hint.type() != Schema.Type.ARRAY) {
      return hint.type() == Schema.Type.MAP || JoinField.is(hint) ? hint : fitStruct(hint, map);
    }
    return null;
  }

  private static Schema fitStruct(Schema hint, Map<?, ?> map) {
    List<Field> fields = hint.fields();
    @Nullable Schema[] fitted = new Schema[fields.size()];
    boolean same = true;
    for (Field field : fields) {
      Object value = map.get(field.name());
      Schema type =
          value != null || map.containsKey(field.name()) ? fit(field.schema(), value) : null;
      fitted[field.index()] = type;
      same &= field.schema().equals(type);
    }
    if (same) {
      return hint;
    }
    SchemaBuilder struct = SchemaBuilder.struct().optional();
    if (hint.parameters() != null) {
      struct.parameters(hint.parameters());
    }
    for (Field field : fields) {
      if (fitted[field.index()] != null) {
        struct.field(field.name(), fitted[field.index()]);
      }
    }
    return struct.build();
  }

  private static @Nullable Schema fitArray(Schema hint, List<?> list) {
    Schema element = hint.valueSchema();
    for (Object value : list) {
      element = fit(element, value);
      if (element == null) {
        return null;
      }
    }
    return element.equals(hint.valueSchema())
        ? hint
        : SchemaBuilder.array(element).optional().build();
  }

  private static boolean fits(FieldType type, Object value) {
    return switch (type) {
      case LONG -> value instanceof Long || value instanceof Integer;
      case FLOAT, DOUBLE -> value instanceof Number;
      case BOOLEAN -> value instanceof Boolean;
      case BINARY, STRING, TEXT, KEYWORD, LAT_LON -> value instanceof String;
      case UNSIGNED_LONG, DECIMAL -> value instanceof String || value instanceof Number;
      case DATE, DATE_TIME -> value instanceof String text && ISO_DATE.matcher(text).matches();
      case JSON, GEO_POINT, GEO_SHAPE -> true;
    };
  }

  private static boolean hasJsonText(Schema schema) {
    FieldType scalar = FieldType.of(schema);
    if (scalar != null) {
      return scalar.isJsonText();
    }
    return schema.type() == Schema.Type.STRUCT
        ? schema.fields().stream().anyMatch(field -> hasJsonText(field.schema()))
        : hasJsonText(schema.valueSchema());
  }
}
