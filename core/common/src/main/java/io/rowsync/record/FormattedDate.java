package io.rowsync.record;

import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.jspecify.annotations.Nullable;

/** A date as text in a {@code java.time} pattern, which the schema carries for the mapping. */
public final class FormattedDate {
  private static final String SCHEMA_NAME = "io.rowsync.FormattedDate";
  private static final String PATTERN = "pattern";

  private FormattedDate() {}

  public static Schema schema(String pattern) {
    return SchemaBuilder.string().name(SCHEMA_NAME).parameter(PATTERN, pattern).optional().build();
  }

  /** The pattern, or null for a schema of any other kind. */
  public static @Nullable String pattern(Schema schema) {
    return SCHEMA_NAME.equals(schema.name()) ? schema.parameters().get(PATTERN) : null;
  }
}
