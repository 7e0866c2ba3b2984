package io.rowsync.record;

import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.jspecify.annotations.Nullable;

/**
 * JSON of which enough is known to map it. It travels as any {@link FieldType#JSON} does, and a
 * parameter of its schema tells the shape.
 */
public final class ShapedJson {
  private static final String LIKE = "like";
  private static final String DIMENSIONS = "dimensions";
  private static final String NAMES = "names";

  /** An object whose members' names are data, so that a mapping must not list them. */
  public static final Schema FIELDS = json(NAMES, "any");

  private ShapedJson() {}

  /** An array of so many numbers, for a search by distance. */
  public static Schema vector(int dimensions) {
    return json(DIMENSIONS, Integer.toString(dimensions));
  }

  /** JSON that looks as a value of the schema does in a document. */
  public static Schema like(Schema shape) {
    return json(LIKE, TypesHeader.encode(SchemaBuilder.struct().field(LIKE, shape).build()));
  }

  public static boolean isFields(Schema schema) {
    return parameter(schema, NAMES) != null;
  }

  /** 0 unless it is a vector. */
  public static int dimensions(Schema schema) {
    String dimensions = parameter(schema, DIMENSIONS);
    return dimensions == null ? 0 : Integer.parseInt(dimensions);
  }

  /** What was given to {@link #like}; null for any other schema. */
  public static @Nullable Schema shape(Schema schema) {
    String types = parameter(schema, LIKE);
    return types == null ? null : TypesHeader.decode(types).field(LIKE).schema();
  }

  private static @Nullable String parameter(Schema schema, String name) {
    return schema.parameters() != null && FieldType.of(schema) == FieldType.JSON
        ? schema.parameters().get(name)
        : null;
  }

  private static Schema json(String parameter, String value) {
    return SchemaBuilder.string()
        .name(FieldType.JSON.schema().name())
        .parameter(parameter, value)
        .optional()
        .build();
  }
}
