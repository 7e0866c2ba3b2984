package io.rowsync.e2e.verify;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowsync.connect.ConnectorConfig;
import io.rowsync.connect.Http;
import io.rowsync.e2e.fixture.Cli;
import io.rowsync.e2e.fixture.OnEachDatabase;
import io.rowsync.e2e.fixture.Pipeline;
import io.rowsync.e2e.fixture.Shared;
import io.rowsync.e2e.fixture.Shop;
import io.rowsync.e2e.sink.FaultProxy;
import io.rowsync.stack.Elasticsearch;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code rowsync verify} with no connector running. */
class VerifyIT {
  private static final String ITEMS =
      """
      CREATE TABLE item (id INT PRIMARY KEY, name VARCHAR(20));
      INSERT INTO item VALUES (1, 'kettle'), (2, 'lamp'), (3, 'vase');
      """;

  @TempDir Path folder;

  @Test
  void comparesByValueWhatAnotherToolWroteBehindAnAlias(Pipeline pipeline) {
    pipeline.use(Shared.elasticsearch(Elasticsearch.OPENSEARCH));
    int rows = 12_000;
    pipeline
        .sql()
        .execute(
            "CREATE TABLE item (id INT PRIMARY KEY, name VARCHAR(20), price DECIMAL(22,4));"
                + "INSERT INTO item SELECT n, 'é', 1234567890123456.5 FROM "
                + Shop.numbers(rows));
    var checker = new Checker(pipeline, folder);
    String aliases = "{\"aliases\": {\"" + checker.index + "\": {\"is_write_index\": %s}}}";
    checker.http().put("/" + checker.index + "_old", aliases.formatted(false));
    checker.http().put("/" + checker.index + "_old/_doc/0", "{}");
    checker.http().put("/" + checker.index + "_v2", aliases.formatted(true));
    String lines =
        IntStream.rangeClosed(2, rows + 1)
            .mapToObj(
                id ->
                    """
                    {"index": {"_id": "%d"}}
                    {"price": 1234567890123456.%s, "name": "\\u00e9", "id": %d}
                    """
                        .formatted(id, id == 7000 ? "5001" : "5", id))
            .collect(joining());
    checker.http().post("/" + checker.index + "/_bulk", lines);

    assertThat(checker.findings(0, "--repair"))
        .containsExactlyInAnyOrder("missing 1", "stale 7000 in price", "extra 12001");
    assertThat(pipeline.search().count(checker.index + "_v2")).isEqualTo(rows);
    assertThat(pipeline.search().count(checker.index + "_old")).isOne();
  }

  @Test
  void pagesThroughShardsAndSeesSwappedDocuments(Pipeline pipeline) {
    int rows = 5000;
    pipeline
        .sql()
        .execute(
            "CREATE TABLE item (id INT PRIMARY KEY); INSERT INTO item SELECT n FROM "
                + Shop.numbers(rows));
    var checker = new Checker(pipeline, folder);
    checker.http().put("/" + checker.index, "{\"settings\": {\"number_of_shards\": 3}}");
    var swapped = Map.of(4000, 4001, 4001, 4000);
    String lines =
        IntStream.rangeClosed(1, rows)
            .mapToObj(
                id ->
                    "{\"index\": {\"_id\": \"%d\"}}\n{\"id\":%d}\n"
                        .formatted(id, swapped.getOrDefault(id, id)))
            .collect(joining());
    checker.http().post("/" + checker.index + "/_bulk", lines);

    assertThat(checker.findings(1))
        .containsExactlyInAnyOrder("stale 4000 in id", "stale 4001 in id");
  }

  @Test
  void asksForFewLargeDocumentsAtATime(Pipeline pipeline) throws IOException {
    pipeline
        .sql()
        .execute(
            "CREATE TABLE item (id INT PRIMARY KEY, name LONGTEXT); INSERT INTO item VALUES (1, REPEAT('x ', 512 * 1024))");
    var checker = new Checker(pipeline, folder);
    checker.put("1", "{\"id\": 1}");
    var searches = new ConcurrentLinkedQueue<String>();
    try (var proxy = new FaultProxy(pipeline.elasticsearch().url(), "/_search?")) {
      checker.sink = checker.sink.with("connection.url", proxy.url());
      proxy.inject(
          request -> {
            searches.add(request.body());
            return request.forward();
          });

      assertThat(checker.findings(1)).containsExactly("stale 1 in name");
    }
    assertThat(searches)
        .anyMatch(body -> body.contains("match_all") && body.contains("\"size\":8,"));
  }

  @Test
  void deletesNothingOfASourceThatMayHaveBeenLeftOut(Pipeline pipeline) {
    pipeline.sql().execute(ITEMS);
    var checker = new Checker(pipeline, folder);
    ConnectorConfig byTopic = checker.sink;
    ConnectorConfig fixed = byTopic.with("index", checker.index);
    ConnectorConfig routed =
        byTopic
            .with("transforms", "merge")
            .with("transforms.merge.type", "org.apache.kafka.connect.transforms.RegexRouter")
            .with("transforms.merge.regex", "(.*)_\\d+")
            .with("transforms.merge.replacement", "$1");
    String own = pipeline.topic("item").replace(".", "\\.");
    checker.put("9", "{\"id\": 9, \"name\": \"theirs\"}");

    for (ConnectorConfig sink : List.of(fixed, routed)) {
      checker.sink = sink;
      assertThat(checker.findings(1, "--repair"))
          .anyMatch(line -> line.matches("unrepaired 9 .*other topics.*--no-other-sources.*"));
    }
    checker.sink = fixed.with("topics.regex", own + "|" + own + "-b");
    assertThat(checker.findings(0, "--repair")).isEmpty();
    assertThat(checker.values("name")).containsOnlyKeys("1", "2", "3", "9");

    // Two sources can share a topic or an index without a sign of it in the files of one.
    String bySource = "?version_type=external&version=1700000000000000";
    checker.put("8" + bySource, "{\"id\": 8, \"name\": \"deleted\"}");
    checker.put("tag:1" + bySource, "{\"id\": 1, \"label\": \"theirs\"}");
    checker.sink = fixed.with("topics.regex", own);
    assertThat(checker.findings(1, "--repair"))
        .anyMatch(line -> line.matches("unrepaired tag:1 .*other fields.*"));
    assertThat(checker.values("name")).containsOnlyKeys("1", "2", "3", "tag:1");

    checker.sink = fixed;
    assertThat(checker.findings(0, "--repair", "--no-other-sources"))
        .containsExactly("extra tag:1");
    assertThat(checker.values("name")).containsOnlyKeys("1", "2", "3");
  }

  @Test
  void keepsDocumentsOfAnotherKindThatAProgramWrote(Pipeline pipeline) {
    pipeline.sql().execute(ITEMS);
    var checker = new Checker(pipeline, folder);
    checker.put("7", "{\"id\": 7, \"name\": \"left over\", \"@version\": \"1\"}");
    checker.put("8", "{\"name\": \"from before a column was added\"}");
    checker.put("note", "{\"id\": 1, \"text\": \"only here\"}");

    assertThat(checker.findings(1, "--repair"))
        .anyMatch(line -> line.matches("unrepaired note .*other fields.*--no-other-sources.*"));
    assertThat(checker.values("name")).containsOnlyKeys("1", "2", "3", "note");
    assertThat(checker.findings(0, "--repair", "--no-other-sources")).containsExactly("extra note");
  }

  @Test
  void fillsAMissingIndexAndRemovesCopiesUnderOldRoutings(Pipeline pipeline) {
    pipeline.use(Shared.elasticsearch(Elasticsearch.V7));
    pipeline
        .sql()
        .execute(
            ITEMS
                + "CREATE TABLE tag (id INT PRIMARY KEY, item_id INT);"
                + "INSERT INTO tag VALUES (1, 1), (2, 1)");
    var checker = new Checker(pipeline, folder);
    checker.define(Map.of("item", "SELECT name FROM item", "tag", "SELECT item_id FROM tag"));
    checker.source =
        checker
            .source
            .with("documents.item.join.field", "relation")
            .with("documents.tag.join.field", "relation")
            .with("documents.tag.join.parent", "item_id");
    checker.sink = checker.sink.with("index.settings", "{\"number_of_shards\": 2}");
    assertThat(checker.findings(0, "--repair")).hasSize(5).contains("missing tag:1 routing 1");
    assertThat(pipeline.search().mapping(checker.index).at("/relation/type").asText())
        .isEqualTo("join");

    int near = parentOnShard(checker, true);
    int far = parentOnShard(checker, false);
    pipeline
        .sql()
        .execute(
            "UPDATE tag SET item_id = CASE id WHEN 1 THEN %d ELSE %d END".formatted(near, far));

    assertThat(checker.findings(0, "--repair"))
        .containsExactlyInAnyOrder(
            "stale tag:1 routing " + near + "; in item_id, relation, _routing",
            "missing tag:2 routing " + far,
            "extra tag:2 routing 1");
    assertThat(pipeline.search().count(checker.index)).isEqualTo(5);
    assertThat(checker.values("item_id"))
        .containsEntry("tag:1", "" + near)
        .containsEntry("tag:2", "" + far);
  }

  private static int parentOnShard(Checker checker, boolean ofFirstParent) {
    return IntStream.range(2, 100)
        .filter(parent -> (shard(checker, parent) == shard(checker, 1)) == ofFirstParent)
        .findFirst()
        .orElseThrow();
  }

  private static int shard(Checker checker, int routing) {
    String path = "/" + checker.index + "/_search_shards?routing=" + routing;
    return checker.http().get(path).at("/shards/0/0/shard").asInt();
  }

  @OnEachDatabase
  void touchesNothingOutsideTheCondition(Pipeline pipeline) {
    pipeline
        .sql()
        .execute(
            """
            CREATE TABLE item (id INT PRIMARY KEY, name VARCHAR(20), active INT);
            INSERT INTO item VALUES (1, 'a', 1), (2, 'b', 1), (3, 'c', 0), (4, 'd', 0),
              (11, 'k', 1), (12, 'l', 1), (13, 'm', 0);
            CREATE TABLE gift (code INT PRIMARY KEY, number INT, name VARCHAR(20));
            INSERT INTO gift VALUES (50, 4, 'gift')
            """);
    var checker = new Checker(pipeline, folder);
    checker.define(
        Map.of(
            "item", "SELECT i.name FROM item i WHERE i.active = 1",
            "gift", "SELECT number AS _id, name FROM gift"));
    for (String id : List.of("2", "3", "4", "12", "13", "99")) {
      checker.put(id, "{\"name\": \"old\"}");
    }

    assertThat(
            checker.findings(
                0, "--repair", "--only", "item", "--where", "where i.id < 4 OR name = 'd' -- few"))
        .containsExactlyInAnyOrder("missing 1", "stale 2 in name", "extra 3");
    assertThat(checker.values("name"))
        .isEqualTo(Map.of("1", "a", "2", "b", "4", "old", "12", "old", "13", "old", "99", "old"));
  }

  @Test
  void refusesAConditionThatDoesNotFit(Pipeline pipeline) {
    pipeline.sql().execute(ITEMS);
    var checker = new Checker(pipeline, folder);

    assertThat(checker.run("--where", "colour = 1").failed(2)).contains("--where", "colour");
    assertThat(checker.run("--where", "id = 1) OR (1 = 1").failed(2)).contains("parentheses");
  }

  @Test
  void losesToWritesAndDeletesThatOvertakeARepair(Pipeline pipeline) throws IOException {
    pipeline.sql().execute(ITEMS);
    var checker = new Checker(pipeline, folder);
    checker.define(Map.of("item", "SELECT CONCAT('i', id) AS _id, name FROM item"));
    checker.http().put("/" + checker.index, "{\"settings\": {\"gc_deletes\": \"1h\"}}");
    String at = "?version_type=external&version=";
    checker.put("i1" + at + 100, "{\"name\": \"old\"}");
    checker.put("i9" + at + 100, "{\"name\": \"old\"}");
    var isFirst = new AtomicBoolean(true);
    try (var proxy = new FaultProxy(pipeline.elasticsearch().url())) {
      checker.sink = checker.sink.with("connection.url", proxy.url());
      proxy.inject(
          bulk -> {
            if (isFirst.getAndSet(false)) {
              pipeline
                  .sql()
                  .execute(
                      """
                      UPDATE item SET name = 'newer' WHERE id = 1;
                      DELETE FROM item WHERE id = 2;
                      INSERT INTO item VALUES (9, 'back')
                      """);
              checker.put("i1" + at + 101, "{\"name\": \"newer\"}");
              checker.http().send("DELETE", "/" + checker.index + "/_doc/i2" + at + 101, null);
              checker.put("i9" + at + 101, "{\"name\": \"back\"}");
              return bulk.forward();
            }
            return bulk.refuse(403);
          });

      assertThat(checker.findings(0, "--repair"))
          .containsExactlyInAnyOrder("stale i1 in name", "missing i2", "missing i3", "extra i9");
    }
    assertThat(checker.values("name")).isEqualTo(Map.of("i1", "newer", "i3", "vase", "i9", "back"));
  }

  @Test
  void repairsWithNoCachedLookup(Pipeline pipeline) throws IOException {
    pipeline.sql().execute(ITEMS + "CREATE TABLE brand (id INT, name TEXT)");
    pipeline.sql().execute("INSERT INTO brand VALUES (1, 'before')");
    var checker = new Checker(pipeline, folder);
    checker.define(Map.of("item", "SELECT id FROM item WHERE id = 1"));
    for (String key : List.of("connection.url", "connection.user", "connection.password")) {
      checker.sink = checker.sink.with("transforms.brand." + key, checker.source.config().get(key));
    }
    checker.put("1", "{}");
    try (var proxy = new FaultProxy(pipeline.elasticsearch().url(), "/_mget")) {
      checker.sink =
          checker
              .sink
              .with("connection.url", proxy.url())
              .with("transforms", "brand")
              .with("transforms.brand.type", "io.rowsync.transforms.Enrich")
              .with("transforms.brand.query", "SELECT name FROM brand WHERE id = :id")
              .with("transforms.brand.target", "brand")
              .with("transforms.brand.cache.ttl.ms", "3600000");
      proxy.inject(
          request -> {
            pipeline.sql().execute("UPDATE brand SET name = 'after'");
            return request.forward();
          });

      assertThat(checker.findings(0, "--repair")).containsExactly("stale 1 in id, brand");
    }
    assertThat(pipeline.documents("item").get("1").at("/brand/0/name").asText()).isEqualTo("after");
  }

  @Test
  void takesNoFailureForAnAbsence(Pipeline pipeline) throws IOException {
    pipeline.sql().execute(ITEMS);
    var checker = new Checker(pipeline, folder);
    checker.put("1", "{\"id\": 1, \"name\": \"kettle\"}");
    checker.put("2", "{\"id\": 2, \"name\": \"lamp\"}");
    checker.put("3", "{\"id\": 3, \"name\": \"old\"}");
    var isFirst = new AtomicBoolean(true);
    try (var proxy = new FaultProxy(pipeline.elasticsearch().url(), "/_mget")) {
      checker.sink = checker.sink.with("connection.url", proxy.url());
      proxy.inject(
          request -> {
            if (isFirst.getAndSet(false)) {
              return new Http.Reply("", 200, "{\"docs\": [{\"_id\": \"3\", \"error\": {}}]}");
            }
            Http.Reply reply = request.forward();
            pipeline.sql().execute("ALTER TABLE item RENAME TO gone");
            return reply;
          });

      Cli.Result result = checker.run("--repair");
      assertThat(result.failed(3)).contains("cannot read the database", "item");
      assertThat(result.out()).isEmpty();
    }
    assertThat(isFirst).isFalse();
    assertThat(checker.values("name")).isEqualTo(Map.of("1", "kettle", "2", "lamp", "3", "old"));
  }

  @Test
  void mergesUpsertsAndKeepsPurgedRows(Pipeline pipeline) {
    pipeline
        .sql()
        .execute(
            ITEMS
                + "CREATE TABLE stock (id INT PRIMARY KEY, qty DECIMAL(22,4));"
                + "INSERT INTO stock VALUES (1, 1234567890123456.7891), (2, 5), (3, 6)");
    var checker = new Checker(pipeline, folder);
    checker.source = checker.source.with("delete.enabled", "false");
    checker.sink = checker.sink.with("write.method", "upsert").with("index", checker.index);
    checker.put("1", "{\"id\": 1, \"name\": \"kettle\", \"likes\": 7}");
    checker
        .http()
        .post("/" + checker.index + "/_update/1", "{\"doc\": {\"qty\": 1234567890123456.7891}}");
    checker.put("2", "{\"id\": 2, \"name\": \"lamp\", \"qty\": 4, \"likes\": 8}");
    checker.put("8", "{\"name\": \"purged\"}");

    assertThat(checker.findings(0, "--repair"))
        .containsExactlyInAnyOrder("stale 2 in qty", "missing 3");
    assertThat(checker.values("likes")).isEqualTo(Map.of("1", "7", "2", "8", "3", "", "8", ""));
    var third = pipeline.documents("item").get("3");
    assertThat(third.path("name").asText()).isEqualTo("vase");
    assertThat(third.path("qty").asInt()).isEqualTo(6);
  }

  @Test
  void saysWhatItCannotRepair(Pipeline pipeline) {
    pipeline.sql().execute(ITEMS + "UPDATE item SET name = NULL WHERE id = 3");
    var checker = new Checker(pipeline, folder);
    checker.sink = checker.sink.with("document.routing", "%{name}");
    checker
        .http()
        .put(
            "/" + checker.index,
            "{\"mappings\": {\"properties\": {\"name\": {\"type\": \"integer\"}}}}");
    checker.put("2?routing=lamp&version_type=external&version=9000000000000000000", "{}");

    assertThat(checker.findings(1, "--repair"))
        .hasSize(6)
        .anyMatch(line -> line.matches("unrepaired 1 Elasticsearch refused it.*name.*"))
        .anyMatch(line -> line.matches("unrepaired 2 .*ahead of the clock.*"))
        .anyMatch(line -> line.matches("unrepaired 3 .*bad record.*document.routing.*"));
  }

  @Test
  void refusesByNameWhatCannotBeCompared(Pipeline pipeline) {
    pipeline.sql().execute(ITEMS + "CREATE TABLE twin (id INT PRIMARY KEY)");
    pipeline.sql().execute("INSERT INTO twin VALUES (2)");
    var checker = new Checker(pipeline, folder);
    ConnectorConfig sink = checker.sink;
    String partial = pipeline.index("partial");
    checker.http().put("/" + partial, "{\"mappings\": {\"_source\": {\"excludes\": [\"name\"]}}}");

    Map.of(
            "key.ignore", sink.with("key.ignore", "true"),
            "data stream", sink.with("write.method", "append"),
            "ingest.pipeline", sink.with("ingest.pipeline", "stamp"),
            "_source", sink.with("index", partial),
            "row 2 of item and row 2 of twin", sink.with("index", checker.index),
            "offset or time",
                sink.with("transforms", "daily")
                    .with(
                        "transforms.daily.type",
                        "org.apache.kafka.connect.transforms.TimestampRouter"))
        .forEach(
            (cause, config) -> {
              checker.sink = config;
              assertThat(checker.run("--repair").failed(2)).contains(cause);
            });
    assertThat(pipeline.search().count(checker.index)).isZero();
  }
}
