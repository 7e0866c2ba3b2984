package io.rowsync.bench.rig;

import static java.util.stream.Collectors.joining;

import io.rowsync.bench.data.Document;
import io.rowsync.connect.Json;
import io.rowsync.stack.Database;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The files and JVM arguments that point Canal at the benchmark's servers. JSON is YAML too.
 *
 * @param tuning settings of the adapter's {@code canal.conf}
 */
record CanalSetup(Path home, Map<String, Object> tuning) {
  static final String KEY = "bench";
  static final String MAPPING = "bench.yml";

  private static final String INSTANCE = "example";
  private static final List<String> JVM = List.of("-Xmx2g", "-XX:+UseG1GC", "-Duser.timezone=UTC");

  List<String> server(Site site, Path folder, int port) throws IOException {
    Path deployer = home.resolve("deployer").toAbsolutePath();
    var shipped = new Properties();
    try (var reader = Files.newBufferedReader(deployer.resolve("conf/canal.properties"))) {
      shipped.load(reader);
    }
    // The admin and metrics ports are fixed, and open to the network.
    shipped.remove("canal.admin.port");
    Path settings = folder.resolve("canal.properties");
    try (var writer = Files.newBufferedWriter(settings)) {
      shipped.store(writer, null);
    }
    String classpath;
    try (Stream<Path> jars = Files.list(deployer.resolve("lib"))) {
      classpath =
          Stream.concat(
                  Stream.of(deployer.resolve("conf")),
                  jars.filter(jar -> !jar.getFileName().toString().startsWith("canal.prometheus")))
              .map(Path::toString)
              .collect(joining(File.pathSeparator));
    }
    return arguments(
        "-Dcanal.conf=" + settings,
        "-Dcanal.ip=127.0.0.1",
        "-Dcanal.port=" + port,
        "-Dcanal.auto.scan=false",
        "-Dcanal.conf.dir=" + deployer.resolve("conf"),
        "-Dcanal.file.data.dir=" + folder,
        "-Dcanal.instance.master.address=127.0.0.1:" + site.database().port(),
        "-Dcanal.instance.dbUsername=" + Database.REPLICATOR,
        "-Dcanal.instance.dbPassword=" + site.database().password(),
        "-Dcanal.instance.filter.regex=" + site.dataset().database() + "\\..*",
        "-cp",
        classpath,
        "com.alibaba.otter.canal.deployer.CanalLauncher");
  }

  List<String> adapter(Site site, String server, String elasticsearch, Path folder, int port)
      throws IOException {
    Path adapter = home.resolve("adapter").toAbsolutePath();
    var conf = new HashMap<>(tuning);
    conf.putAll(Map.of("mode", "tcp", "flatMessage", true, "syncBatchSize", 1000, "retries", -1));
    conf.putAll(Map.of("accessKey", "", "secretKey", ""));
    conf.put(
        "consumerProperties",
        Map.of(
            "canal.tcp.server.host",
            server,
            "canal.tcp.batch.size",
            "500",
            "canal.tcp.username",
            "",
            "canal.tcp.password",
            ""));
    String url =
        "jdbc:mysql://127.0.0.1:%d/%s?useSSL=false&allowPublicKeyRetrieval=true"
            .formatted(site.database().port(), site.dataset().database());
    conf.put(
        "srcDataSources",
        Map.of(
            KEY,
            Map.of(
                "url",
                url,
                "username",
                Database.REPLICATOR,
                "password",
                site.database().password())));
    Map<String, Object> output =
        Map.of(
            "name",
            "es7",
            "key",
            KEY,
            "hosts",
            elasticsearch,
            "properties",
            Map.of("mode", "rest"));
    Map<String, Object> group = Map.of("groupId", KEY, "outerAdapters", List.of(output));
    conf.put("canalAdapters", List.of(Map.of("instance", INSTANCE, "groups", List.of(group))));
    Files.writeString(
        folder.resolve("conf/application.yml"),
        Json.write(
            Map.of(
                "server", Map.of("address", "127.0.0.1", "port", port),
                // Its default is to log every change.
                "logging",
                    Map.of(
                        "level",
                        Map.of(
                            "root",
                            "WARN",
                            "com.alibaba.otter.canal.adapter.launcher.loader.CanalAdapterService",
                            "INFO")),
                "canal.conf", conf)));
    Files.createSymbolicLink(folder.resolve("plugin"), adapter.resolve("plugin"));
    return arguments(
        "-cp",
        folder.resolve("conf") + File.pathSeparator + adapter.resolve("lib/*"),
        "com.alibaba.otter.canal.adapter.launcher.CanalAdapterApplication");
  }

  static void writeMapping(Site site, Set<String> fields, Path folder) throws IOException {
    Document document = site.dataset().document();
    // Canal takes no star, and wants an alias on every column.
    String query =
        document.isTable()
            ? "SELECT t.id AS _id, %s FROM %s t"
                .formatted(
                    fields.stream().map(field -> "t." + field).collect(joining(", ")),
                    document.table())
            : document.query();
    var arrays = new HashMap<String, String>();
    for (String field : fields) {
      String key = "documents." + document.name() + ".fields." + field;
      arrays.computeIfAbsent(field, unused -> site.dataset().sourceSettings().get(key));
    }
    Map<String, Object> mapping =
        Map.of(
            "_index",
            site.prefix() + document.name(),
            "_id",
            "_id",
            "sql",
            query,
            "objFields",
            arrays,
            "commitBatch",
            3000);
    Files.writeString(
        Files.createDirectories(folder.resolve("conf/es7")).resolve(MAPPING),
        Json.write(
            Map.of(
                "dataSourceKey",
                KEY,
                "destination",
                INSTANCE,
                "groupId",
                KEY,
                "outerAdapterKey",
                KEY,
                "esMapping",
                mapping)));
  }

  private static List<String> arguments(String... own) {
    return Stream.concat(JVM.stream(), Stream.of(own)).toList();
  }
}
