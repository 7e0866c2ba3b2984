package io.rowsync.transforms;

import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/**
 * A change to a value, worked out once for its schema.
 *
 * @param schema the schema of the result; null if the input had none
 */
record Rewrite(@Nullable Schema schema, Conversion conversion) {
  /** Never sees a null. */
  interface Conversion {
    @Nullable Object convert(Object value);
  }

  @Nullable Object apply(@Nullable Object value) {
    return value == null ? null : conversion.convert(value);
  }
}
