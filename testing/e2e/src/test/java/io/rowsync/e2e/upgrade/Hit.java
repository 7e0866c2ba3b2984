package io.rowsync.e2e.upgrade;

import com.fasterxml.jackson.databind.JsonNode;
import io.rowsync.stack.SearchClient;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A document as an index holds it. A record that is sent again raises its version, and one that is
 * only written again raises its sequence number.
 */
record Hit(JsonNode source, long version, long sequence) {

  /**
   * The sink's documents, under addresses such as {@code stock/Lyon:1} and {@code reviewed/a@1}.
   */
  static Map<String, Hit> all(SearchClient search) {
    String indices = "/" + String.join(",", Installation.TOPICS);
    search.http().post(indices + "/_refresh", null);
    var hits = new TreeMap<String, Hit>();
    var request = Map.of("size", 1000, "version", true, "seq_no_primary_term", true);
    for (JsonNode hit : search.http().post(indices + "/_search", request).at("/hits/hits")) {
      String index = hit.path("_index").asText().replace("shop.", "");
      String routing = hit.has("_routing") ? "@" + hit.path("_routing").asText() : "";
      hits.put(
          index + "/" + hit.path("_id").asText() + routing,
          new Hit(
              hit.path("_source"), hit.path("_version").asLong(), hit.path("_seq_no").asLong()));
    }
    return hits;
  }

  static boolean shows(SearchClient search, String name, String... addresses) {
    Map<String, Hit> hits = all(search);
    return Stream.of(addresses)
        .map(hits::get)
        .allMatch(hit -> hit != null && hit.source().path("name").asText().equals(name));
  }
}
