package io.rowsync.elasticsearch.search;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import io.rowsync.elasticsearch.Cluster;
import io.rowsync.elasticsearch.ConnectionConfig;
import io.rowsync.elasticsearch.Reply;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class PagerTest {
  @Test
  void aReplyThatIsTooLargeIsAskedForInSmallerPages() throws IOException {
    var sizes = new CopyOnWriteArrayList<Integer>();
    var server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            int size = Reply.JSON.readTree(exchange.getRequestBody()).path("size").asInt();
            sizes.add(size);
            exchange.getResponseHeaders().set("Content-Type", "application/json");
            exchange.sendResponseHeaders(200, 0);
            for (int megabyte = 0; size > 5 && megabyte < 101; megabyte++) {
              exchange.getResponseBody().write(new byte[1 << 20]);
            }
            String page = "{\"_shards\":{},\"hits\":{\"hits\":[{\"_id\":\"a\"}]}}";
            exchange.getResponseBody().write(page.getBytes(UTF_8));
          }
        });
    server.start();
    String url = "http://127.0.0.1:" + server.getAddress().getPort();

    try (var cluster = new Cluster(new ConnectionConfig(Map.of("connection.url", url)), 1, "")) {
      assertThat(new Pager(cluster, 1000).fetch(Search.of("i"), null).hits()).hasSize(1);
      assertThat(sizes).containsExactly(20, 5);
    } finally {
      server.stop(0);
    }
  }
}
