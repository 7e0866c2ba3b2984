package io.rowsync.e2e.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.rowsync.connect.ConnectorConfig;
import io.rowsync.connect.Http;
import io.rowsync.connect.Json;
import io.rowsync.connect.Ports;
import io.rowsync.e2e.fixture.Cli;
import io.rowsync.e2e.fixture.Pipeline;
import io.rowsync.e2e.fixture.Project;
import io.rowsync.stack.Prometheus;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The files of config/monitoring, with a real Prometheus that scrapes a run and a worker. */
class MonitoringIT {
  private static final Path FILES = Project.HOME.resolve("config/monitoring");
  private static final Path ALERTS = FILES.resolve("alerts.yaml");

  @TempDir Path folder;

  @Test
  void eachAlertFiresOnItsFaultAndNotBefore() throws IOException {
    Path test = folder.resolve("test.yaml");
    try (InputStream text = getClass().getResourceAsStream("alerts-test.yaml")) {
      Files.copy(text, test);
    }
    Files.copy(ALERTS, folder.resolve("alerts.yaml"));

    assertThat(Prometheus.promtool("check", "rules", ALERTS.toString())).contains("SUCCESS");
    assertThat(Prometheus.promtool("test", "rules", test.toString())).contains("SUCCESS");
    assertThat(matches("(?<=alertname=\")\\w+", Files.readString(test)))
        .isEqualTo(matches("(?<=alert: )\\w+", Files.readString(ALERTS)));
  }

  @Test
  void aRunAndAWorkerFeedEveryPanelAndAlert(Pipeline pipeline) throws IOException {
    pipeline
        .sql()
        .execute(
            "CREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(9)); INSERT INTO t VALUES (1, '7')");
    for (String job : List.of("run", "worker")) {
      pipeline
          .search()
          .http()
          .put(
              "/" + pipeline.index(job + ".t"),
              "{\"mappings\": {\"properties\": {\"v\": {\"type\": \"long\"}}}}");
    }
    Cli cli = new Cli(folder);
    connectors(pipeline, "run").forEach(cli::write);
    try (Ports ports = new Ports()) {
      int runPort = ports.claim();
      int workerPort = ports.claim();
      Http endpoint = new Http("http://" + Ports.HOST + ":" + runPort);
      try (Cli.Running run = cli.start("run", ".", "--metrics", "" + runPort)) {
        pipeline.useOwnWorker(
            spec -> spec.withJmxExporter(FILES.resolve("jmx-exporter.yaml"), workerPort));
        pipeline.start(connectors(pipeline, "worker").toArray(ConnectorConfig[]::new));
        Prometheus prometheus =
            pipeline.ownStack().prometheus(ALERTS, Map.of("run", runPort, "worker", workerPort));
        prometheus.start();
        run.awaitOutput("Following changes");
        pipeline.await().until(() -> endpoint.send("GET", "/health", null).status() == 200);
        assertThat(endpoint.send("GET", "/metrics", null).body().lines())
            .contains(
                "rowsync_source_documents_sent_total{connector=\"run: source\",document=\"t\"} 1.0")
            .allMatch(line -> line.matches("(# \\w+ )?rowsync_.*"));
        assertThat(endpoint.send("GET", "/", null).status()).isEqualTo(404);
        assertThat(cli.run("run", ".", "--metrics", "" + runPort).failed(3))
            .contains("cannot listen");
        assertThat(cli.run("run", ".", "--metrics", "70000").failed(2))
            .contains("PORT or HOST:PORT");

        Set<String> alerted = matches("rowsync_\\w+", Files.readString(ALERTS));
        for (String job : List.of("run", "worker")) {
          for (String query : panelQueries(job)) {
            awaitSeries(pipeline, prometheus, query);
          }
          for (String metric : alerted) {
            String only = metric.equals("rowsync_run_healthy") ? "run" : job;
            awaitSeries(pipeline, prometheus, metric + "{job=\"" + only + "\"}");
          }
        }

        pipeline.sql().execute("UPDATE t SET v = 'secret'");
        awaitSeries(
            pipeline, prometheus, "count(ALERTS{alertname=\"RowsyncDocumentsRefused\"}) == 2");
        awaitSeries(pipeline, prometheus, "ALERTS{alertname=\"RowsyncRunUnhealthy\"}");
        Http.Reply health = endpoint.send("GET", "/health", null);
        assertThat(health.status()).isEqualTo(503);
        assertThat(health.body()).isEqualTo("run-sink: incomplete\n");
      }
    }
  }

  /** JMX has to quote the source's name. */
  private static List<ConnectorConfig> connectors(Pipeline pipeline, String job) {
    return List.of(
        pipeline.source().named(job + ": source").with("topic.prefix", pipeline.topic(job + ".")),
        pipeline
            .sink()
            .named(job + "-sink")
            .without("topics.regex")
            .with("topics", pipeline.topic(job + ".t")),
        Project.example("reader.json")
            .named(job + "-reader")
            .without("search", "columns")
            .with("connection.url", pipeline.elasticsearch().url())
            .with("index", pipeline.index(job + ".t"))
            .with("topic", pipeline.topic(job + ".read")));
  }

  /** With Grafana's variables filled in, to choose the connectors of one job. */
  private static List<String> panelQueries(String job) throws IOException {
    JsonNode dashboard = Json.parse(Files.readString(FILES.resolve("dashboard.json")));
    assertThat(dashboard.path("panels"))
        .isNotEmpty()
        .allMatch(panel -> panel.findValue("expr") != null);
    return dashboard.findValuesAsText("expr").stream()
        .map(query -> query.replace("$connector", job + ".*").replace("$__rate_interval", "1m"))
        .toList();
  }

  private static void awaitSeries(Pipeline pipeline, Prometheus prometheus, String query) {
    pipeline.await().alias(query).until(() -> !prometheus.query(query).isEmpty());
  }

  private static Set<String> matches(String regex, String text) {
    return new TreeSet<>(
        Pattern.compile(regex).matcher(text).results().map(MatchResult::group).toList());
  }
}
