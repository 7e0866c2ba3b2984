package io.rowsync.record;

import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.jspecify.annotations.Nullable;

/**
 * A parent/child field: a struct of the relation's name and, for a child, the parent's id. The
 * schema's parameters name both relations, which the mapping needs.
 */
public final class JoinField {
  private static final String SCHEMA_NAME = "io.rowsync.Join";
  private static final String NAME = "name";
  private static final String PARENT = "parent";

  private JoinField() {}

  public static Schema schema(String name, @Nullable String parentName) {
    SchemaBuilder schema =
        SchemaBuilder.struct()
            .name(SCHEMA_NAME)
            .optional()
            .parameter(NAME, name)
            .field(NAME, FieldType.KEYWORD.schema())
            .field(PARENT, FieldType.KEYWORD.schema());
    return (parentName == null ? schema : schema.parameter(PARENT, parentName)).build();
  }

  public static boolean is(Schema schema) {
    return SCHEMA_NAME.equals(schema.name());
  }

  public static String name(Schema join) {
    return join.parameters().getOrDefault(NAME, "");
  }

  public static @Nullable String parentName(Schema join) {
    return join.parameters().get(PARENT);
  }
}
