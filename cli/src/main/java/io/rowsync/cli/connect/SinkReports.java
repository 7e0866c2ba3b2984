package io.rowsync.cli.connect;

import com.fasterxml.jackson.databind.JsonNode;
import io.rowsync.cli.files.Kind;
import io.rowsync.connect.ConnectClient;
import io.rowsync.connect.ConnectorConfig;
import io.rowsync.connect.Json;
import io.rowsync.connect.ServerException;
import io.rowsync.sink.inspect.IndexReport;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Has a worker read what a sink knows of its indices. Only there is its login sure to work. */
public final class SinkReports {
  private SinkReports() {}

  /**
   * Empty for a sink that is not deployed.
   *
   * @param topics more that the sink takes than it has committed offsets for
   */
  public static List<IndexReport> of(
      ConnectClient client, String sink, Set<String> topics, boolean refreshes) {
    ConnectorConfig config = client.config(sink).orElse(null);
    if (config == null) {
      return List.of();
    }
    Set<String> all = new TreeSet<>(topics);
    all.addAll(client.offsets(sink).findValuesAsText("kafka_topic"));
    String request = Json.write(new IndexReport.Request(all, refreshes));
    JsonNode reply =
        client.request(
            "PUT",
            "/connector-plugins/" + Kind.SINK.className() + "/config/validate",
            config.with("name", sink).with(IndexReport.KEY, request).config());
    JsonNode answer =
        reply
            .path("configs")
            .valueStream()
            .map(key -> key.path("value"))
            .filter(value -> value.path("name").asText().equals(IndexReport.KEY))
            .findFirst()
            .orElseThrow(
                () ->
                    new ServerException(
                        "The worker's plugin gives no report. It may be older than this command."));
    return List.of(
        Json.MAPPER.convertValue(Json.parse(answer.path("value").asText()), IndexReport[].class));
  }
}
