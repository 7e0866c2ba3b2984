package io.rowsync.cli.connect;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import io.rowsync.connect.ConnectClient;
import io.rowsync.connect.Json;
import io.rowsync.source.sync.Progress;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/** A source connector's committed offsets. */
public final class SourceOffsets {
  private static final TypeReference<Map<String, Object>> MAP = new TypeReference<>() {};

  private SourceOffsets() {}

  public static Map<String, Map<String, Object>> byDocument(ConnectClient client, String source) {
    var offsets = new TreeMap<String, Map<String, Object>>();
    for (JsonNode entry : client.offsets(source)) {
      JsonNode document = entry.at("/partition/document");
      if (document.isTextual() && entry.path("offset").isObject()) {
        offsets.put(document.asText(), Json.MAPPER.convertValue(entry.path("offset"), MAP));
      }
    }
    return offsets;
  }

  /** Changes each offset of a stopped source. */
  public static void rewrite(
      ConnectClient client, String source, UnaryOperator<Map<String, Object>> change) {
    List<Map<String, Object>> changes =
        byDocument(client, source).entrySet().stream()
            .map(
                stored ->
                    Map.<String, Object>of(
                        "partition", Progress.partition(stored.getKey()),
                        "offset", change.apply(stored.getValue())))
            .toList();
    if (!changes.isEmpty()) {
      client.request("PATCH", ConnectClient.path(source) + "/offsets", Map.of("offsets", changes));
    }
  }
}
