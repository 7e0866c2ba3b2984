package io.rowsync.sink.index;

import com.fasterxml.jackson.databind.JsonNode;
import io.rowsync.elasticsearch.PassingFault;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.connect.errors.ConnectException;

/**
 * An index as the server describes it.
 *
 * @param fields the mapping of every field and object, by its dotted path
 */
record IndexDefinition(
    String name, JsonNode mapping, JsonNode settings, Map<String, JsonNode> fields) {
  /** Elasticsearch 8.3. OpenSearch's numbers are all higher. */
  private static final int FIRST_WITH_GEOJSON_POINTS = 8_03_00_00;

  static IndexDefinition of(String name, JsonNode mapping, JsonNode settings) {
    Map<String, JsonNode> fields = new HashMap<>();
    mapping
        .path("runtime")
        .properties()
        .forEach(field -> fields.put(field.getKey(), field.getValue()));
    collect(mapping, "", fields);
    return new IndexDefinition(name, mapping, settings, fields);
  }

  /** The index that takes the writes to a name, from the answer to {@code GET /name}. */
  static IndexDefinition writtenThrough(String name, JsonNode indices) {
    for (Map.Entry<String, JsonNode> entry : indices.properties()) {
      JsonNode index = entry.getValue();
      if (index.has("data_stream")) {
        throw new ConnectException(
            "'" + name + "' is a data stream. Set write.method=append to write to it.");
      }
      if (index.path("aliases").path(name).path("is_write_index").asBoolean(indices.size() == 1)) {
        return of(entry.getKey(), index.path("mappings"), index.path("settings"));
      }
    }
    throw new PassingFault(400, "Alias '" + name + "' has no write index.");
  }

  boolean readsGeoJsonPoints() {
    return settings.path("index.version.created").asLong(Long.MAX_VALUE)
        >= FIRST_WITH_GEOJSON_POINTS;
  }

  private static void collect(JsonNode object, String prefix, Map<String, JsonNode> fields) {
    for (Map.Entry<String, JsonNode> field : object.path("properties").properties()) {
      fields.put(prefix + field.getKey(), field.getValue());
      collect(field.getValue(), prefix + field.getKey() + ".", fields);
    }
  }
}
