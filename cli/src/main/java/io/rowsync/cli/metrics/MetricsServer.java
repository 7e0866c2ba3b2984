package io.rowsync.cli.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import io.prometheus.jmx.JmxCollector;
import io.prometheus.metrics.core.metrics.GaugeWithCallback;
import io.prometheus.metrics.exporter.httpserver.MetricsHandler;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.rowsync.cli.status.StatusReader;
import io.rowsync.cli.terminal.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.management.MalformedObjectNameException;

/** Answers {@code /metrics} as the JMX exporter does on a cluster, and {@code /health}. */
public final class MetricsServer implements AutoCloseable {
  private static final Pattern ADDRESS =
      Pattern.compile("(?:(\\[[^\\]]+]|[^:\\s]+):)?([1-9]\\d{0,4})");
  private static final String DEFAULT_HOST = "127.0.0.1";
  private static final int HIGHEST_PORT = 65_535;

  private final HealthCheck health = new HealthCheck();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final HttpServer server;

  /** Listens at once, on {@code [HOST:]PORT}. */
  public MetricsServer(String address) throws IOException, MalformedObjectNameException {
    InetSocketAddress socket = parse(address);
    HttpHandler metrics = new MetricsHandler(registry(health));
    try {
      server = HttpServer.create(socket, 0);
    } catch (IOException e) {
      throw Failure.of("--metrics cannot listen on " + address, e);
    }
    server.createContext(
        "/",
        exchange -> {
          switch (exchange.getRequestURI().getPath()) {
            case "/metrics" -> metrics.handle(exchange);
            case "/health" -> {
              String problems = health.problems();
              reply(exchange, problems.isEmpty() ? 200 : 503, problems.isEmpty() ? "ok" : problems);
            }
            default -> reply(exchange, 404, "There are /metrics and /health.");
          }
        });
    server.setExecutor(threads);
    server.start();
  }

  /** Until this is called, the run is starting and not healthy. */
  public void watch(StatusReader status) {
    health.start(status);
  }

  private static InetSocketAddress parse(String address) {
    Matcher parts = ADDRESS.matcher(address);
    if (!parts.matches() || Integer.parseInt(parts.group(2)) > HIGHEST_PORT) {
      throw Failure.badInput(
          "--metrics takes PORT or HOST:PORT, such as 9404 or 0.0.0.0:9404, not " + address + ".");
    }
    return new InetSocketAddress(
        parts.group(1) == null ? DEFAULT_HOST : parts.group(1), Integer.parseInt(parts.group(2)));
  }

  private static PrometheusRegistry registry(HealthCheck health)
      throws IOException, MalformedObjectNameException {
    var exporter = new PrometheusRegistry();
    try (InputStream rules = MetricsServer.class.getResourceAsStream("jmx-exporter.yaml")) {
      JmxCollector collector = new JmxCollector(requireNonNull(rules)).register(exporter);
      // The exporter's figures on itself are left behind.
      var registry = new PrometheusRegistry();
      registry.register(collector);
      GaugeWithCallback.builder()
          .name("rowsync_run_healthy")
          .help("1 while /health answers 200")
          .callback(gauge -> gauge.call(health.problems().isEmpty() ? 1 : 0))
          .register(registry);
      return registry;
    }
  }

  private static void reply(HttpExchange exchange, int status, String text) throws IOException {
    try (exchange) {
      byte[] body = (text + "\n").getBytes(UTF_8);
      boolean hasBody = !exchange.getRequestMethod().equals("HEAD");
      exchange.getResponseHeaders().set("Content-Type", "text/plain; charset=utf-8");
      exchange.sendResponseHeaders(status, hasBody ? body.length : -1);
      if (hasBody) {
        exchange.getResponseBody().write(body);
      }
    }
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
    health.close();
  }
}
