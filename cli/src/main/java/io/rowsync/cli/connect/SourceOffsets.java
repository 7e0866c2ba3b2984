package io.rowsync.cli.connect;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import io.rowsync.connect.ConnectClient;
import io.rowsync.connect.Json;
import io.rowsync.source.inspect.SourceOffset;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/** A source connector's committed offsets. */
public final class SourceOffsets {
  private static final TypeReference<Map<String, Object>> MAP = new TypeReference<>() {};

  private SourceOffsets() {}

  public static Map<String, SourceOffset> byDocument(ConnectClient client, String source) {
    var offsets = new TreeMap<String, SourceOffset>();
    for (JsonNode entry : client.offsets(source)) {
      JsonNode document = entry.at("/partition/document");
      if (document.isTextual() && entry.path("offset").isObject()) {
        String name = document.asText();
        offsets.put(
            name, new SourceOffset(name, Json.MAPPER.convertValue(entry.path("offset"), MAP)));
      }
    }
    return offsets;
  }

  /** Changes each offset of a stopped source. */
  public static void rewrite(
      ConnectClient client, String source, UnaryOperator<SourceOffset> change) {
    List<?> changes =
        byDocument(client, source).values().stream()
            .map(change)
            .map(one -> Map.of("partition", one.partition(), "offset", one.offset()))
            .toList();
    if (!changes.isEmpty()) {
      client.request("PATCH", ConnectClient.path(source) + "/offsets", Map.of("offsets", changes));
    }
  }
}
