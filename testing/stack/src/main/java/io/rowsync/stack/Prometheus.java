package io.rowsync.stack;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.rowsync.connect.Http;
import io.rowsync.connect.Json;
import io.rowsync.connect.Ports;
import io.rowsync.connect.ServerException;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A Prometheus server: the one on PATH, or else the system's package unpacked into the cache. */
public final class Prometheus extends Server {
  private final Path rules;
  private final Map<String, Integer> portsByJob;
  private final String address;

  Prometheus(Path folder, int port, Path rules, Map<String, Integer> portsByJob) {
    super("Prometheus", folder);
    this.address = Ports.HOST + ":" + port;
    this.rules = rules;
    this.portsByJob = portsByJob;
  }

  /** Gives what promtool prints, and throws if it fails. */
  public static String promtool(String... arguments) {
    return Host.run(Host.concat(List.of(program("promtool")), List.of(arguments)));
  }

  /** The series that an expression gives now. */
  public JsonNode query(String expression) {
    return http()
        .get("/api/v1/query?query=" + URLEncoder.encode(expression, UTF_8))
        .at("/data/result");
  }

  private Http http() {
    return new Http("http://" + address);
  }

  private static String program(String name) {
    return Host.find(name).orElseGet(() -> unpacked().resolve("usr/bin/" + name)).toString();
  }

  private static Path unpacked() {
    if (!Apt.isAvailable()) {
      throw new ServerException(
          "Prometheus is not installed, and there is no apt to fetch it with. Put prometheus and promtool on PATH.");
    }
    return Cache.entry(
        "prometheus", "Prometheus with apt", folder -> Apt.unpack(folder, "^prom(etheus|tool)$"));
  }

  @Override
  List<String> prepare() throws IOException {
    List<?> jobs =
        portsByJob.entrySet().stream()
            .map(
                job ->
                    Map.of(
                        "job_name",
                        job.getKey(),
                        "static_configs",
                        List.of(Map.of("targets", List.of(Ports.HOST + ":" + job.getValue())))))
            .toList();
    Map<String, ?> config =
        Map.of(
            "global", Map.of("scrape_interval", "1s", "evaluation_interval", "1s"),
            "rule_files", List.of(rules.toAbsolutePath().toString()),
            "scrape_configs", jobs);
    return List.of(
        program("prometheus"),
        "--config.file=" + Files.writeString(folder.resolve("config.yaml"), Json.write(config)),
        "--storage.tsdb.path=" + dataFolder(),
        "--web.listen-address=" + address);
  }

  @Override
  void probe() {
    query("1");
  }
}
