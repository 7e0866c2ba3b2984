package io.rowsync.stack;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * One Elasticsearch node, from the distribution that Elastic publishes for integration tests. That
 * is the real server without optional modules such as scripting; 7.17 gets join fields added.
 */
public final class Elasticsearch extends Server {
  public static final String V8 = "8.19.21";
  public static final String V7 = "7.17.29";

  private static final String NOBODY = "65534";

  private final String version;
  private final Tuning tuning;
  private final int port;
  private final int transportPort;
  private final Map<String, String> extraSettings;
  private final SearchClient client;

  Elasticsearch(
      Path folder, String version, Tuning tuning, Ports ports, Map<String, String> extraSettings) {
    super("Elasticsearch " + version, folder);
    this.version = version;
    this.tuning = tuning;
    this.port = ports.claim();
    this.transportPort = ports.claim();
    this.extraSettings = extraSettings;
    this.client = new SearchClient(url());
  }

  public String url() {
    return "http://" + Ports.HOST + ":" + port;
  }

  public SearchClient client() {
    return client;
  }

  @Override
  Optional<ProcessHandle> mainProcess() {
    // From version 8 on, the server is the child of a launcher.
    return processes().stream()
        .filter(process -> process.info().command().orElse("").endsWith("/java"))
        .findFirst()
        .or(super::mainProcess);
  }

  @Override
  List<String> prepare() throws IOException {
    // A copy, because the server writes into its home and may not be able to reach the cache.
    Path home = folder.resolve("home");
    Host.run("cp", "-R", install().toString(), home.toString());
    Json.MAPPER.writeValue(home.resolve("config/elasticsearch.yml").toFile(), settings());
    Path temp = Files.createDirectory(folder.resolve("tmp"));
    String heap = tuning.choose("768m", "2g");
    Files.write(
        home.resolve("config/jvm.options"),
        Host.concat(
            List.of(
                "-Xms" + heap,
                "-Xmx" + heap,
                "-XX:+ExitOnOutOfMemoryError",
                "-Djava.io.tmpdir=" + temp),
            tuning.jvmOptions()));
    var command = new ArrayList<String>();
    if (Host.IS_ROOT) {
      if (Host.find("setpriv").isEmpty()) {
        throw new StackException(
            "Elasticsearch refuses to run as root. Run as an ordinary user, or install setpriv (util-linux).");
      }
      Host.run("chown", "-R", NOBODY + ":" + NOBODY, folder.toString());
      command.addAll(
          List.of("setpriv", "--reuid=" + NOBODY, "--regid=" + NOBODY, "--clear-groups"));
    }
    command.addAll(
        List.of(
            "env",
            "ES_JAVA_HOME=" + Host.JAVA_HOME,
            "ES_TMPDIR=" + temp,
            "ES_JAVA_OPTS=",
            "CLI_JAVA_OPTS=-XX:TieredStopAtLevel=1 -Djava.io.tmpdir=" + temp,
            "ES_PATH_CONF=" + home.resolve("config"),
            home.resolve("bin/elasticsearch").toString()));
    return command;
  }

  private Path install() {
    String name = "elasticsearch-" + version;
    return Cache.entry(
            name,
            this + " with Maven",
            entry -> {
              Maven.unpack(
                  "org.elasticsearch.distribution.integ-test-zip:elasticsearch:" + version + ":zip",
                  entry);
              if (version.startsWith("7.")) {
                Path module = entry.resolve(name).resolve("modules/parent-join");
                Maven.copy("org.elasticsearch.plugin:parent-join-client:" + version, module);
                Files.writeString(
                    module.resolve("plugin-descriptor.properties"),
                    Host.resource("parent-join.properties").formatted(version));
              }
            })
        .resolve(name);
  }

  private Map<String, String> settings() {
    var settings = new TreeMap<String, String>();
    settings.put("discovery.type", "single-node");
    settings.put("network.host", Ports.HOST);
    settings.put("http.port", Integer.toString(port));
    settings.put("transport.port", Integer.toString(transportPort));
    settings.put("xpack.security.enabled", "false");
    settings.put("cluster.routing.allocation.disk.threshold_enabled", "false");
    // That breaker counts garbage as used, which only G1 clears in time.
    settings.put("indices.breaker.total.use_real_memory", tuning.choose("false", "true"));
    settings.putAll(extraSettings);
    return settings;
  }

  @Override
  void probe() {
    Http.Reply reply =
        client.http().send("GET", "/_cluster/health?wait_for_status=yellow&timeout=1s", null);
    // With security switched on, a refusal is all the answer there is.
    if (reply.status() != 401) {
      reply.orThrow();
    }
  }
}
