package io.rowsync.cli.connect;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import io.rowsync.source.sync.Progress;
import io.rowsync.stack.ConnectClient;
import io.rowsync.stack.Json;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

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

  /** Makes a stopped source compare every row when it resumes, and send what differs. */
  public static void loadAgain(ConnectClient client, String source) {
    List<Map<String, Object>> changes =
        byDocument(client, source).entrySet().stream()
            .map(
                stored ->
                    Map.<String, Object>of(
                        "partition", Progress.partition(stored.getKey()),
                        "offset", Progress.parse(stored.getValue()).toOffsetThatLoadsAgain()))
            .toList();
    if (!changes.isEmpty()) {
      client.request("PATCH", ConnectClient.path(source) + "/offsets", Map.of("offsets", changes));
    }
  }
}
