package io.rowsync.elasticsearch.search;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.rowsync.elasticsearch.Cluster;
import io.rowsync.elasticsearch.ConnectionConfig;
import io.rowsync.elasticsearch.Reply;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class IndexScanTest {
  private static final Duration LONG = Duration.ofMinutes(2);
  private static final int DOCUMENTS = 40;

  private final List<Integer> askedAfter = new CopyOnWriteArrayList<>();

  @Test
  void theRequestThatLeftBehindAPartialReplyIsNotUsed() throws Exception {
    var server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::answer);
    server.start();
    String url = "http://127.0.0.1:" + server.getAddress().getPort();
    var ids = new ArrayList<Integer>();

    try (var cluster = new Cluster(new ConnectionConfig(Map.of("connection.url", url)), 1, "");
        var scan =
            new IndexScan(cluster, Search.of("i"), new IndexScan.Options(10, 1, LONG, LONG))) {
      for (List<Hit> page = scan.next(); !page.isEmpty(); page = scan.next()) {
        page.forEach(hit -> ids.add(Integer.valueOf(hit.id())));
      }
    } finally {
      server.stop(0);
    }

    assertThat(ids).isEqualTo(IntStream.range(0, DOCUMENTS).boxed().toList());
    assertThat(askedAfter).containsExactly(-1, 9, 22, 9, 19, 29);
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      String reply =
          exchange.getRequestURI().getPath().equals("/_search")
              ? page(Reply.JSON.readTree(exchange.getRequestBody()).at("/search_after/0").asInt(-1))
              : "{\"id\":\"view\"}";
      exchange.getResponseHeaders().set("Content-Type", "application/json");
      exchange.sendResponseHeaders(200, 0);
      exchange.getResponseBody().write(reply.getBytes(UTF_8));
    }
  }

  /** The second search times out, and passes over three documents. */
  private String page(int after) {
    askedAfter.add(after);
    boolean timesOut = askedAfter.size() == 2;
    String hits =
        IntStream.range(after + (timesOut ? 4 : 1), DOCUMENTS)
            .limit(10)
            .mapToObj(n -> "{\"_id\":\"%d\",\"sort\":[%<d]}".formatted(n))
            .collect(joining(","));
    return "{\"timed_out\":%b,\"_shards\":{},\"hits\":{\"total\":%d,\"hits\":[%s]}}"
        .formatted(timesOut, DOCUMENTS, hits);
  }
}
