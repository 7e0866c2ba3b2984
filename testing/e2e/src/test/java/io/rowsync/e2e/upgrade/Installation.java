package io.rowsync.e2e.upgrade;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowsync.connect.ConnectorConfig;
import io.rowsync.e2e.fixture.Cli;
import io.rowsync.e2e.fixture.Pipeline;
import io.rowsync.e2e.fixture.Project;
import io.rowsync.stack.Broker;
import io.rowsync.stack.Database;
import io.rowsync.stack.Elasticsearch;
import io.rowsync.stack.Engine;
import io.rowsync.stack.SearchClient;
import io.rowsync.stack.Server;
import io.rowsync.stack.Sql;
import io.rowsync.stack.Stack;
import io.rowsync.stack.Worker;
import io.rowsync.stack.WorkerSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.common.config.provider.EnvVarConfigProvider;

/**
 * The servers around one build of Rowsync, whose data can be saved as a fixture and opened again.
 *
 * <p>A fixture holds the servers' own files, because Rowsync's hashes and positions rest on the ids
 * of topics and indices, which no request can set. Addresses come from the environment, so that the
 * configs that Connect has stored stay true.
 */
final class Installation {
  static final Path FIXTURES =
      Project.HOME.resolve("testing/e2e/src/test/resources/io/rowsync/e2e/upgrade");
  static final Path CONNECTOR_FILES = FIXTURES.resolve("connectors");
  static final List<String> CONNECTORS = List.of("swept", "polled", "binlog", "reader", "sink");

  /** Each has an index of the same name. */
  static final List<String> TOPICS =
      List.of("shop.catalog", "shop.copy", "shop.product", "shop.reviewed", "shop.stock");

  enum Host {
    CONNECT("connect.tar.gz"),
    RUN("run.tar.gz");

    private final Path fixture;

    Host(String file) {
      fixture = FIXTURES.resolve(file);
    }
  }

  private final Host host;
  private final Stack stack;
  private final Path home;
  private final Database database;
  private final Elasticsearch elasticsearch;
  private final Broker broker;

  Installation(Pipeline pipeline, Host host) throws IOException {
    this.host = host;
    stack = pipeline.ownStack();
    home = Files.createDirectory(stack.folder().resolve("home"));
    Files.createDirectory(home.resolve("binlog"));
    // Relative to the data folder, because the binlog's index file repeats this path.
    database = stack.database(Engine.MARIADB, "--log-bin=../../home/binlog/binlog");
    // The only version of the stack that has join fields. Its name would be the machine's.
    elasticsearch = stack.elasticsearch(Elasticsearch.V7, Map.of("node.name", "upgrade"));
    broker =
        stack.broker(
            Map.of(
                // However old the fixture is, nothing in it expires.
                "log.retention.ms", "-1",
                "offsets.retention.minutes", Integer.toString(Integer.MAX_VALUE),
                "metadata.max.idle.interval.ms", "0"));
  }

  static ConnectorConfig connector(String name) {
    return ConnectorConfig.read(CONNECTOR_FILES.resolve(name + ".json"));
  }

  static String script(String file) throws IOException {
    return Files.readString(FIXTURES.resolve(file));
  }

  void startEmpty() {
    Server.startAll(database, elasticsearch);
    database.createDatabase("shop").close();
  }

  /** Starts the database and Elasticsearch as the released build left them. */
  void startFromFixture() throws IOException, InterruptedException {
    tar("--extract", "--no-same-owner", "--touch");
    for (var kept : keptData().entrySet()) {
      Files.move(home.resolve(kept.getKey()), kept.getValue().dataFolder());
    }
    Server.startAll(database, elasticsearch);
    try (Sql sql = database.connect("")) {
      // The fixture's binlog has all this already. The tables' files would be too large to keep.
      sql.execute("SET sql_log_bin = 0; CREATE DATABASE shop CHARACTER SET utf8mb4; USE shop");
      sql.execute(script("first-load.sql"));
      sql.execute(script("followed.sql"));
    }
    search().http().get("/_cluster/health?wait_for_status=yellow&wait_for_no_initializing_shards");
  }

  /** Stops the servers in good order, and replaces the fixture. */
  void saveAsFixture() throws IOException, InterruptedException {
    Stream.of(broker, database, elasticsearch).forEach(Server::stop);
    for (var kept : keptData().entrySet()) {
      Files.move(kept.getValue().dataFolder(), home.resolve(kept.getKey()));
    }
    // The run's log names local paths.
    tar("--create", "--sort=name", "--owner=:0", "--group=:0", "--exclude=./.rowsync/log.*", ".");
  }

  Worker startWorker(Path plugin) {
    Worker worker =
        stack.worker(
            broker,
            WorkerSpec.of(plugin)
                .withProperty("config.providers", "env")
                .withProperty("config.providers.env.class", EnvVarConfigProvider.class.getName())
                .withProperty("plugin.discovery", "service_load")
                .withProperty("offset.flush.interval.ms", "1000"));
    addresses().forEach(worker::withVariable);
    worker.start();
    return worker;
  }

  Cli cli() {
    var cli = new Cli(home);
    addresses().forEach(cli::env);
    return cli;
  }

  Path stateFolder() {
    return home.resolve(".rowsync");
  }

  Broker broker() {
    return broker;
  }

  SearchClient search() {
    return elasticsearch.client();
  }

  void execute(String script) {
    try (Sql sql = database.connect("shop")) {
      sql.execute(script);
    }
  }

  /** Writes to one of the reader's indices. */
  void write(String index, String id, String name) {
    search().http().put("/" + index + "/_doc/" + id + "?refresh=true", Map.of("name", name));
  }

  private Map<String, String> addresses() {
    return Map.of(
        "DATABASE_URL", database.url("shop"),
        "DATABASE_PASSWORD", database.password(),
        "KAFKA_ADDRESS", broker.bootstrapServers(),
        "SEARCH_URL", elasticsearch.url());
  }

  private Map<String, Server> keptData() {
    return host == Host.CONNECT
        ? Map.of("elasticsearch", elasticsearch, "kafka", broker)
        : Map.of("elasticsearch", elasticsearch);
  }

  private void tar(String... arguments) throws IOException, InterruptedException {
    tar(host.fixture, home, arguments);
  }

  static void tar(Path archive, Path folder, String... arguments)
      throws IOException, InterruptedException {
    var builder = new ProcessBuilder("tar", "--gzip", "--file=" + archive, "--directory=" + folder);
    builder.command().addAll(List.of(arguments));
    Process process = builder.redirectErrorStream(true).start();
    List<String> output = process.inputReader().lines().toList();
    assertThat(process.waitFor()).as("%s: %s", builder.command(), output).isZero();
  }
}
