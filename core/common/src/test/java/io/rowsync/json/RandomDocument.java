package io.rowsync.json;

import io.rowsync.record.FieldType;
import io.rowsync.record.FormattedDate;
import io.rowsync.record.ShapedJson;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;

/**
 * A random schema of Rowsync's types, with a value and, built apart from it, the JSON it must give.
 */
record RandomDocument(Schema schema, Object value, String json) {
  private static final List<String> TEXTS =
      List.of(
          "",
          "a",
          "007",
          "null",
          "a.b",
          "x=y;(z)*",
          "\"q\"\\",
          "line\nbreak",
          "語😀",
          "%2F +",
          "rt1_");
  private static final List<String> JSON_TEXTS =
      List.of("1.10", "\"123\"", "\"\\\"\"", "true", "[1,{\"k\":\"語\"}]", "{}", "1E+400");

  static RandomDocument of(long seed) {
    var random = new Random(seed);
    Schema schema = struct(random, 0);
    var json = new StringBuilder();
    return new RandomDocument(schema, present(random, schema, json), json.toString());
  }

  private static Schema struct(Random random, int depth) {
    SchemaBuilder struct = SchemaBuilder.struct().optional();
    for (int i = random.nextInt(7); i > 0; i--) {
      struct.field(pick(random, TEXTS) + i, type(random, depth + 1));
    }
    return struct.build();
  }

  private static Schema type(Random random, int depth) {
    return switch (random.nextInt(depth < 4 ? 8 : 6)) {
      case 0 -> FormattedDate.schema(pick(random, TEXTS));
      case 1 ->
          pick(
              random,
              List.of(
                  ShapedJson.FIELDS,
                  ShapedJson.vector(3),
                  ShapedJson.like(SchemaBuilder.array(FieldType.LONG.schema()).optional().build()),
                  FieldType.JSON.schema()));
      case 6 -> struct(random, depth);
      case 7 -> SchemaBuilder.array(type(random, depth + 1)).optional().build();
      default -> pick(random, List.of(FieldType.values())).schema();
    };
  }

  private static Object value(Random random, Schema schema, StringBuilder json) {
    return random.nextInt(6) == 0 ? literal(null, json) : present(random, schema, json);
  }

  private static Object present(Random random, Schema schema, StringBuilder json) {
    if (schema.type() == Schema.Type.STRUCT) {
      var struct = new Struct(schema);
      json.append('{');
      for (Field field : schema.fields()) {
        quoted(field.name(), json.append(field.index() == 0 ? "" : ","));
        struct.put(field, value(random, field.schema(), json.append(':')));
      }
      json.append('}');
      return struct;
    }
    if (schema.type() == Schema.Type.ARRAY) {
      var list = new ArrayList<>();
      json.append('[');
      for (int i = random.nextInt(3); i > 0; i--) {
        list.add(value(random, schema.valueSchema(), json.append(list.isEmpty() ? "" : ",")));
      }
      json.append(']');
      return list;
    }
    return switch (FieldType.of(schema)) {
      case LONG -> literal(random.nextLong(), json);
      case FLOAT -> literal(random.nextFloat(), json);
      case DOUBLE -> literal(random.nextGaussian() * 1e9, json);
      case BOOLEAN -> literal(random.nextBoolean(), json);
      case BINARY -> Base64.getDecoder().decode(quoted("AP8+", json));
      case STRING, TEXT, KEYWORD -> quoted(pick(random, TEXTS), json);
      case UNSIGNED_LONG -> literal(Long.toUnsignedString(random.nextLong()), json);
      case DECIMAL -> literal(random.nextLong() + ".12345678900", json);
      case DATE -> quoted("1950-01-01", json);
      case DATE_TIME -> quoted("2025-01-01T10:00:00.123456Z", json);
      case JSON -> literal(pick(random, JSON_TEXTS), json);
      case LAT_LON -> quoted("52.52,13.405", json);
      case GEO_POINT, GEO_SHAPE -> literal("{\"type\":\"Point\",\"coordinates\":[1.0,2.5]}", json);
    };
  }

  private static Object literal(Object value, StringBuilder json) {
    json.append(value);
    return value;
  }

  private static String quoted(String text, StringBuilder json) {
    json.append('"')
        .append(text.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n"))
        .append('"');
    return text;
  }

  private static <T> T pick(Random random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
