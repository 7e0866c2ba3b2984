package io.rowsync.elasticsearch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.rowsync.elasticsearch.search.Pager;
import io.rowsync.elasticsearch.search.Search;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What the calls put on the wire. */
class CallsTest {
  private final List<String> requests = new CopyOnWriteArrayList<>();
  private final HttpServer server;
  private final Cluster cluster;

  CallsTest() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::record);
    server.start();
    String url = "http://127.0.0.1:" + server.getAddress().getPort() + "/gateway";
    cluster = new Cluster(new ConnectionConfig(Map.of("connection.url", url)), 1, "");
  }

  private void record(HttpExchange exchange) throws IOException {
    try (exchange) {
      String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
      String type = body.isEmpty() ? "" : exchange.getRequestHeaders().getFirst("Content-Type");
      requests.add(
          String.join(
                  " ",
                  exchange.getRequestMethod(),
                  exchange.getRequestURI().toString(),
                  type.replaceFirst(";.*", ""),
                  body)
              .strip());
      exchange.getResponseHeaders().set("Content-Type", "application/json");
      exchange.sendResponseHeaders(200, 0);
      exchange.getResponseBody().write("{\"_shards\":{},\"hits\":{\"hits\":[]}}".getBytes(UTF_8));
    }
  }

  @AfterEach
  void stop() {
    cluster.close();
    server.stop(0);
  }

  @Test
  void namesAndParametersAreEncodedOnce() {
    cluster.indices().refresh("a+b%20/茶?");
    cluster.documents().bulk("i", "p&q=%20+", ByteBuffer.wrap("{}".getBytes(UTF_8)));

    assertThat(requests.get(0)).isEqualTo("POST /gateway/a%2Bb%2520%2F%E8%8C%B6%3F/_refresh");
    assertThat(requests.get(1))
        .contains("pipeline=p%26q%3D%2520%2B")
        .endsWith(" application/x-ndjson {}");
  }

  @Test
  void mappingsAndSettingsThatTheTypedModelLacksAreSentAsGiven() throws IOException {
    String mapping = "{\"properties\":{\"v\":{\"type\":\"knn_vector\",\"boost\":1.10,\"x\":null}}}";
    String index = "{\"settings\":{\"index.knn\":true},\"mappings\":" + mapping + "}";

    cluster.indices().create("i", json(index));
    cluster.indices().putMapping("i", json(mapping));
    cluster.indices().putSettings("i", json("{\"plugin.option\":null}"));

    assertThat(requests)
        .containsExactly(
            "PUT /gateway/i application/json " + index,
            "PUT /gateway/i/_mapping application/json " + mapping,
            "PUT /gateway/i/_settings application/json {\"plugin.option\":null}");
  }

  @Test
  void queriesThatTheTypedModelLacksAreSentAsGiven() throws IOException {
    String query = "{\"neural\":{\"v\":{\"k\":18446744073709551615}}}";
    Search search = Search.of("i", json("{\"query\":" + query + "}"));

    new Pager(cluster, 1).fetch(search.withFilter(Queries.isBetween("n", 0, Long.MAX_VALUE)), null);
    cluster
        .indices()
        .updateAliases(new AliasActions().add("i", "a", json("{\"filter\":" + query + "}")));

    assertThat(requests.get(0)).contains("\"must\":" + query, "\"lte\":9223372036854775807");
    assertThat(requests.get(1)).contains("\"filter\":" + query);
  }

  @Test
  void aRoutingIsOneStringAndAPointInTimeIsOpenedWithoutABody() {
    cluster
        .documents()
        .get("i", List.of(new DocumentApi.Address("1", "a,b"), new DocumentApi.Address("2", "")));
    cluster.searches().openPointInTime("i", null, Duration.ofSeconds(1));

    assertThat(requests.get(0))
        .endsWith("{\"docs\":[{\"_id\":\"1\",\"routing\":\"a,b\"},{\"_id\":\"2\"}]}");
    assertThat(requests.get(1))
        .startsWith("POST /gateway/i/_pit?")
        .contains("keep_alive=1000ms")
        .doesNotContain("{");
  }

  private static ObjectNode json(String text) throws IOException {
    return (ObjectNode) Reply.JSON.readTree(text);
  }
}
