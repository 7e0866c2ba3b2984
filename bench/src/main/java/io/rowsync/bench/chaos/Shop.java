package io.rowsync.bench.chaos;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.rowsync.bench.chaos.Differences.Indexed;
import io.rowsync.stack.ConnectorConfig;
import io.rowsync.stack.Database;
import io.rowsync.stack.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The sample tables and the example configs on a cluster, under a name of their own. */
final class Shop {
  /** Rows below the workload's ids, and enough of them to reach every partition. */
  private static final List<Integer> MARKERS =
      IntStream.range(Writes.FIRST_ID - 12, Writes.FIRST_ID).boxed().toList();

  private final Cluster cluster;
  private final String name;
  private final Path examples;

  Shop(Cluster cluster, String name, Path examples) throws IOException {
    this.cluster = cluster;
    this.name = name;
    this.examples = examples;
    try (Sql sql = cluster.database.createDatabase(name)) {
      sql.execute(Files.readString(examples.resolve("shop.sql")));
    }
  }

  Sql connect() {
    return cluster.database.connect(name);
  }

  List<String> connectors() {
    return List.of(name + "-source", name + "-sink");
  }

  String index(String document) {
    return name + "." + document;
  }

  void startConnectors(Map<String, String> sourceSettings) {
    cluster.connect().create(source().with(sourceSettings).named(connectors().get(0)));
    cluster.connect().create(sink().named(connectors().get(1)));
  }

  void deleteConnectors() {
    connectors().forEach(cluster.connect()::delete);
  }

  /** Writes the text to rows that every index shows. */
  void mark(String text) {
    try (Sql sql = connect()) {
      for (int id : MARKERS) {
        sql.update("REPLACE INTO product (id, name, price) VALUES (?, ?, 1)", id, text);
        sql.update(
            "REPLACE INTO store (id, city, latitude, longitude) VALUES (?, ?, 0, 0)", id, text);
      }
    }
  }

  boolean showsMark(String text) {
    for (String document : Expected.INDICES) {
      boolean ofStores = document.equals("branch");
      for (int id : MARKERS) {
        if (cluster
            .elasticsearch
            .client()
            .document(index(document), (ofStores ? "store_" : "") + id)
            .filter(source -> source.path(ofStores ? "city" : "name").asText().equals(text))
            .isEmpty()) {
          return false;
        }
      }
    }
    return true;
  }

  Map<String, JsonNode> expected() {
    try (Sql sql = connect()) {
      return Expected.documents(sql);
    }
  }

  Differences compare() {
    var indexed = new ArrayList<Indexed>();
    for (String document : Expected.INDICES) {
      cluster
          .elasticsearch
          .client()
          .forEach(
              index(document),
              (id, source) -> indexed.add(new Indexed(Expected.address(document, id), source)));
    }
    return Differences.between(expected(), indexed);
  }

  /** The joined, nested and parent-child examples as one connector. */
  private ConnectorConfig source() {
    List<ConnectorConfig> parts =
        Stream.of("joined", "nested", "parent-child")
            .map(example -> ConnectorConfig.read(examples.resolve("source-" + example + ".json")))
            .toList();
    return parts.stream()
        .reduce((all, part) -> all.with(part.config()))
        .orElseThrow()
        .with(
            "documents",
            parts.stream().map(part -> part.config().get("documents")).collect(joining(",")))
        .with("tasks.max", "2")
        .with("topic.partitions", "3")
        .with("topic.prefix", index(""))
        .with("connection.url", cluster.database.url(name))
        .with("connection.user", Database.REPLICATOR)
        .with("connection.password", cluster.database.password())
        .with("kafka.bootstrap.servers", cluster.broker.bootstrapServers());
  }

  private ConnectorConfig sink() {
    return ConnectorConfig.read(examples.resolve("sink.json"))
        .with("tasks.max", "2")
        .with("topics.regex", name + "\\..*")
        .with("connection.url", cluster.elasticsearch.url())
        // With one shard, a child left under its old routing could not be told from the new one.
        .with("index.settings", "{\"number_of_shards\": 2}");
  }
}
