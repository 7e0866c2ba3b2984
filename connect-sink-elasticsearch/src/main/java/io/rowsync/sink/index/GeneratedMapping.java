package io.rowsync.sink.index;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rowsync.sink.config.SinkConfig;
import io.rowsync.sink.write.Shape;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.Schema;

/** The mapping that the sink would give an index on a current server, worked out offline. */
public final class GeneratedMapping {
  private GeneratedMapping() {}

  /**
   * A copy of the mapping with the fields that it lacks.
   *
   * @param mapping an object such as {@link SinkConfig#mappings}, or an earlier result
   * @param schema that of a write's {@link Shape}
   */
  public static ObjectNode of(JsonNode mapping, Schema schema) {
    ObjectNode merged = mapping.deepCopy();
    MissingFields.of(schema, IndexDefinition.of(mapping)).forEach(field -> field.addTo(merged));
    return merged;
  }

  /** For each field that a reindex would map in another way, a sentence. */
  public static Map<String, String> differences(
      IndexDefinition index, JsonNode configured, List<Schema> schemas) {
    Map<String, String> differences = DeclaredFields.differences(configured, index);
    for (Schema schema : schemas) {
      Fit.of(schema, index, configured)
          .misfits()
          .forEach(misfit -> differences.putIfAbsent(misfit.path(), misfit.toString()));
    }
    return differences;
  }
}
