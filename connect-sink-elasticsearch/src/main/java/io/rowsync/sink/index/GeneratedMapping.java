package io.rowsync.sink.index;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rowsync.sink.write.Shape;
import org.apache.kafka.connect.data.Schema;

/** The mapping that the sink would give an index on a current server, worked out offline. */
public final class GeneratedMapping {
  private GeneratedMapping() {}

  /**
   * A copy of the mapping with the fields that it lacks.
   *
   * @param mapping a declared one, or an earlier result
   * @param schema that of a write's {@link Shape}
   */
  public static ObjectNode of(JsonNode mapping, Schema schema) {
    ObjectNode merged = mapping.deepCopy();
    MissingFields.of(schema, IndexDefinition.of(mapping)).forEach(field -> field.addTo(merged));
    return merged;
  }
}
