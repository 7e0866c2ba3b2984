package io.rowsync.e2e.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.rowsync.connect.Http;
import io.rowsync.connect.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;

/** Stands in front of a real server and lets a test decide the fate of each bulk request. */
public final class FaultProxy implements AutoCloseable {
  private final HttpServer server;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Http target;
  private final String endpoint;
  private volatile Fault fault = Bulk::forward;

  private volatile BiConsumer<String, String> afterChange = (request, body) -> {};

  final Set<String> authorizations = ConcurrentHashMap.newKeySet();

  public interface Fault {
    Http.Reply answer(Bulk bulk) throws InterruptedException;
  }

  public record Bulk(Http target, String path, String body) {
    public Http.Reply forward() {
      return target.send("POST", path, body);
    }

    public Http.Reply refuse(int status) {
      return new Http.Reply(path, status, "<html>refused</html>");
    }

    /** Holds the request until the proxy is closed. */
    Http.Reply neverAnswer() throws InterruptedException {
      new CountDownLatch(1).await();
      return refuse(504);
    }

    /** Answers 429 for the chosen items and forwards the others. For requests without deletes. */
    Http.Reply throttle(BooleanSupplier chosen) {
      List<String> lines = body.lines().toList();
      var passed = new StringBuilder();
      var items = new ArrayList<Object>();
      for (int i = 0; i < lines.size(); i += 2) {
        boolean throttled = chosen.getAsBoolean();
        String action = Json.parse(lines.get(i)).fieldNames().next();
        items.add(Map.of(action, Map.of("status", throttled ? 429 : 200)));
        if (!throttled) {
          passed.append(lines.get(i)).append('\n').append(lines.get(i + 1)).append('\n');
        }
      }
      if (!passed.isEmpty() && target.post(path, passed.toString()).path("errors").asBoolean()) {
        return refuse(500);
      }
      return new Http.Reply(path, 200, Json.write(Map.of("errors", true, "items", items)));
    }
  }

  public FaultProxy(String targetUrl) throws IOException {
    this(targetUrl, "/_bulk");
  }

  /** For the requests to another endpoint. */
  public FaultProxy(String targetUrl, String endpoint) throws IOException {
    this.endpoint = endpoint;
    target = new Http(targetUrl);
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::handle);
    server.setExecutor(threads);
    server.start();
  }

  public String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  public void inject(Fault next) {
    fault = next;
  }

  /**
   * Hears of each other successful request but GET, with its body, before the client has the
   * answer.
   */
  void afterChange(BiConsumer<String, String> listener) {
    afterChange = listener;
  }

  void heal() {
    fault = Bulk::forward;
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      authorizations.add(String.valueOf(exchange.getRequestHeaders().getFirst("Authorization")));
      String path = exchange.getRequestURI().toString();
      String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
      Http.Reply reply =
          path.contains(endpoint)
              ? fault.answer(new Bulk(target, path, body))
              : target.send(exchange.getRequestMethod(), path, body.isEmpty() ? null : body);
      if (reply.isSuccess()
          && !path.contains("/_bulk")
          && !exchange.getRequestMethod().equals("GET")) {
        afterChange.accept(exchange.getRequestMethod() + " " + path, body);
      }
      byte[] bytes = reply.body().getBytes(UTF_8);
      exchange.getResponseHeaders().set("Content-Type", "application/json");
      exchange.sendResponseHeaders(reply.status(), bytes.length == 0 ? -1 : bytes.length);
      exchange.getResponseBody().write(bytes);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }
}
