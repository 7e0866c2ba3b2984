package io.rowsync.migrate.canal;

import io.rowsync.migrate.generate.Login;
import io.rowsync.migrate.input.Migration;
import io.rowsync.migrate.input.Node;
import io.rowsync.migrate.input.Place;
import io.rowsync.migrate.input.Settings;
import io.rowsync.plugin.Nearest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** An adapter's {@code application.yml}: its databases and its Elasticsearch clusters. */
final class Application {
  private static final Pattern ELASTICSEARCH = Pattern.compile("es\\d?");
  private static final Pattern USER_AND_PASSWORD =
      Pattern.compile("(?:((?:\\$\\{[^}]*}|[^:])*+):(.*))?");
  private static final String TRANSPORT_PORT = ":9300";

  /** An entry of {@code srcDataSources}. */
  record Source(Login login, Place place) {}

  /** An entry of {@code outerAdapters}, with the sink's connection keys. */
  record Target(String name, String key, String instance, String group, Map<String, String> keys) {}

  final Place place;

  private final Migration migration;
  private final Map<String, Source> sources = new LinkedHashMap<>();
  private final List<Target> targets = new ArrayList<>();

  Application(Node root, Migration migration) {
    this.migration = migration;
    Settings conf = migration.settings(conf(root));
    place = conf.place();
    conf.pairs("srcDataSources").forEach((name, source) -> sources.put(name, source(source)));
    for (Settings adapter : conf.blocks("canalAdapters")) {
      for (Settings group : adapter.blocks("groups")) {
        for (Settings outer : group.blocks("outerAdapters")) {
          readTarget(outer, adapter.text("instance").orElse(""), group.text("groupId").orElse(""));
        }
        group.text("groupId");
        group.finish();
      }
      adapter.text("instance");
      adapter.finish();
    }
    conf.unneeded(
        "The source reads the binlog itself, without a Canal server or its queue.",
        "mode",
        "canalServerHost",
        "zookeeperHosts",
        "mqServers",
        "flatMessage",
        "consumerProperties",
        "accessKey",
        "secretKey",
        "username",
        "password",
        "vhost",
        "namespace");
    conf.unneeded(
        "The connectors size their batches, and retry for as long as an outage lasts.",
        "batchSize",
        "syncBatchSize",
        "retries",
        "timeout",
        "terminateOnException");
    conf.finish();
    if (sources.isEmpty() || targets.isEmpty()) {
      throw place.refuse("canal.conf needs srcDataSources, and an adapter named es6, es7 or es8.");
    }
  }

  static Node conf(Node root) {
    return root.member("canal.conf").isEmpty()
        ? root.member("canal").member("conf")
        : root.member("canal.conf");
  }

  /** The folders beside the file where the adapter looks for mappings. */
  List<Path> mappingFolders() {
    return Stream.concat(targets.stream().map(Target::name), Stream.of("es"))
        .distinct()
        .map(place.file()::resolveSibling)
        .filter(Files::isDirectory)
        .toList();
  }

  Source sourceOf(Settings mapping) {
    Optional<String> name = mapping.text("dataSourceKey");
    if (name.isEmpty() && sources.size() == 1) {
      return sources.values().iterator().next();
    }
    String key = name.orElseThrow(() -> mapping.missing("dataSourceKey"));
    return Optional.ofNullable(sources.get(key))
        .orElseThrow(
            () ->
                mapping
                    .place("dataSourceKey")
                    .refuse(
                        "srcDataSources has no "
                            + key
                            + "."
                            + Nearest.hint(key, sources.keySet())));
  }

  List<Target> targetsOf(Settings mapping) {
    Optional<String> key = mapping.text("outerAdapterKey");
    Optional<String> instance = mapping.text("destination");
    Optional<String> group = mapping.text("groupId");
    List<Target> matching =
        targets.stream()
            .filter(
                target ->
                    key.isPresent()
                        ? key.get().equalsIgnoreCase(target.key)
                        : instance.orElse(target.instance).equals(target.instance)
                            && group.orElse(target.group).equals(target.group))
            .toList();
    if (matching.isEmpty()) {
      throw mapping
          .place(key.isPresent() ? "outerAdapterKey" : "destination")
          .refuse(
              "No Elasticsearch adapter of "
                  + place.file()
                  + " has this mapping's outerAdapterKey, or its destination and groupId."
                  + key.map(
                          given -> Nearest.hint(given, targets.stream().map(Target::key).toList()))
                      .orElse(""));
    }
    return matching;
  }

  private Source source(Node node) {
    Settings source = migration.settings(node);
    Login login =
        migration.database(
            source.required("url"),
            source.text("username").orElse(""),
            source.secret("password"),
            source.place("url"));
    source.unneeded(
        "The driver is built in, and each task has one connection.",
        "driver",
        "driverClassName",
        "type",
        "maxConnection",
        "maxActive");
    source.finish();
    return new Source(login, source.place("url"));
  }

  private void readTarget(Settings outer, String instance, String group) {
    String name = outer.required("name");
    if (name.equals("logger")) {
      migration
          .report()
          .unneeded(outer.place("name"), "logger: Use rowsync preview to see documents.");
      return;
    }
    if (!ELASTICSEARCH.matcher(name).matches()) {
      throw outer
          .place("name")
          .refuse(
              "The "
                  + name
                  + " adapter cannot be carried over. Import a copy of the file without it.");
    }
    Settings properties = outer.block("properties");
    List<String> hosts = List.of(outer.required("hosts").split("\\s*,\\s*"));
    // Without a mode Canal speaks the transport protocol, where its adapter has one.
    boolean transport =
        properties
            .text("mode")
            .map("transport"::equalsIgnoreCase)
            .orElse(hosts.stream().anyMatch(host -> host.endsWith(TRANSPORT_PORT)));
    if (transport && !migration.replacesNodes()) {
      hosts = httpNodes(hosts, outer.place("hosts"));
    }
    Matcher auth = USER_AND_PASSWORD.matcher(properties.node("security.auth").literal());
    if (!auth.matches()) {
      throw properties.place("security.auth").refuse("Write security.auth as USER:PASSWORD.");
    }
    Map<String, String> keys =
        migration.elasticsearch(
            hosts,
            "http",
            properties.text(new Node(outer.place(), Objects.toString(auth.group(1), ""))),
            Settings.asReference(Objects.toString(auth.group(2), "")),
            outer.place("hosts"));
    properties
        .text("security.ca.path")
        .ifPresent(
            path -> migration.addAuthority(keys, path, properties.place("security.ca.path")));
    properties.unneeded("The sink speaks HTTP.", "cluster.name");
    if (name.equals("es6")) {
      migration.report().check(outer.place("name"), "The sink needs Elasticsearch 7.10 or later.");
    }
    targets.add(new Target(name, outer.text("key").orElse(""), instance, group, keys));
    properties.finish();
    outer.finish();
  }

  private List<String> httpNodes(List<String> hosts, Place at) {
    if (!hosts.stream().allMatch(host -> host.endsWith(TRANSPORT_PORT))) {
      throw at.refuse(
          "These are transport addresses, and the sink speaks HTTP. Give its URL with --elasticsearch.");
    }
    migration
        .report()
        .check(
            at,
            "The sink speaks HTTP, so port 9300 became 9200. For another, use --elasticsearch.");
    return hosts.stream().map(host -> host.replace(TRANSPORT_PORT, ":9200")).toList();
  }
}
