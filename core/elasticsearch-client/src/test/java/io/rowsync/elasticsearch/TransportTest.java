package io.rowsync.elasticsearch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;

class TransportTest {
  @Test
  void aCompressedRequestPassesAProxyThatAsksForAPassword() throws Exception {
    var seen = new CopyOnWriteArrayList<String>();
    var proxy = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    proxy.createContext(
        "/",
        exchange -> {
          try (exchange) {
            var headers = exchange.getRequestHeaders();
            String body =
                new String(new GZIPInputStream(exchange.getRequestBody()).readAllBytes(), UTF_8);
            boolean known = "Basic dTpw".equals(headers.getFirst("Proxy-Authorization"));
            if (known) {
              seen.add(
                  String.join(
                      " ",
                      exchange.getRequestURI().getAuthority(),
                      headers.getFirst("X-Tenant"),
                      headers.getFirst("Content-Encoding"),
                      body));
            }
            exchange.getResponseHeaders().set("Proxy-Authenticate", "Basic realm=\"proxy\"");
            exchange.sendResponseHeaders(known ? 200 : 407, -1);
          }
        });
    proxy.start();
    String port = Integer.toString(proxy.getAddress().getPort());
    var config =
        new ConnectionConfig(
            Map.of(
                "connection.url",
                "http://localhost:" + port,
                "proxy.host",
                "127.0.0.1",
                "proxy.port",
                port,
                "proxy.username",
                "u",
                "proxy.password",
                "p",
                "connection.compression",
                "true",
                "connection.header.X-Tenant",
                "shop"));

    try (var cluster = new Cluster(config, 1, "")) {
      assertThat(
              cluster.documents().bulk("items", "", ByteBuffer.wrap("{}".getBytes(UTF_8))).status())
          .isEqualTo(200);
    } finally {
      proxy.stop(0);
    }

    // Only a request to a proxy has the host in its first line.
    assertThat(seen).containsExactly("localhost:" + port + " shop gzip {}");
  }
}
