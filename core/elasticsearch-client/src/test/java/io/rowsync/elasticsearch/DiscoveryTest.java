package io.rowsync.elasticsearch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class DiscoveryTest {
  private final List<HttpServer> servers = new ArrayList<>();

  @Test
  void requestsGoToTheGivenNodeAndToDataNodesButNotToAMaster() throws IOException {
    int data = serve("{\"name\":\"data\"}");
    int master = serve("{\"name\":\"master\"}");
    int given =
        serve(
            """
            {"name":"given","nodes":{
              "a":{"roles":["data_hot"],"http":{"publish_address":"localhost/127.0.0.1:%d"}},
              "b":{"roles":["master"],"http":{"publish_address":"127.0.0.1:%d"}},
              "c":{"roles":["data"]}}}"""
                .formatted(data, master));
    var config =
        new ConnectionConfig(
            Map.of("connection.url", "http://127.0.0.1:" + given, "connection.discovery", "true"));

    try (var cluster = new Cluster(config, 1, "")) {
      assertThat(
              IntStream.range(0, 6)
                  .mapToObj(n -> cluster.indices().get("i").json().path("name").asText()))
          .containsOnly("given", "data");
    }
  }

  private int serve(String reply) throws IOException {
    var server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            exchange.getResponseHeaders().set("Content-Type", "application/json");
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write(reply.getBytes(UTF_8));
          }
        });
    server.start();
    servers.add(server);
    return server.getAddress().getPort();
  }

  @AfterEach
  void stop() {
    servers.forEach(server -> server.stop(0));
  }
}
