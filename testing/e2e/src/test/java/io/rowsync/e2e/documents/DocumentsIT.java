package io.rowsync.e2e.documents;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.rowsync.connect.ConnectorConfig;
import io.rowsync.connect.Json;
import io.rowsync.e2e.fixture.InEachMode;
import io.rowsync.e2e.fixture.Pipeline;
import io.rowsync.e2e.fixture.Shared;
import io.rowsync.e2e.fixture.Shop;
import io.rowsync.stack.Elasticsearch;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Documents from SQL, through the built plugin, as their tables change. */
class DocumentsIT {
  private static final String NESTED =
      """
      item.query = SELECT 1 AS v FROM item WHERE active = 1
      item.fields.v = skip
      item.nested = brand, tags
      item.nested.brand.query = SELECT name FROM brand WHERE id = :brand_id
      item.nested.brand.single = true
      item.nested.tags.query = SELECT label FROM tag WHERE item_id = :id
      """;

  @InEachMode
  void documentsFollowEveryTableThatTheyRead(Pipeline pipeline) {
    Items.create(pipeline);
    pipeline.sql().execute("CREATE VIEW live AS SELECT id, name FROM item WHERE active = 1");
    ConnectorConfig source =
        Items.source(
            pipeline,
            NESTED
                + """
                counted.query = SELECT COUNT(t.id) n FROM item i LEFT JOIN tag t ON t.item_id = i.id \
                WHERE i.active = 1 GROUP BY i.id
                shelved.query = SELECT GROUP_CONCAT(s.name ORDER BY s.name) shelves FROM item i \
                JOIN item_shelf x ON x.item_id = i.id JOIN shelf s USING (code) GROUP BY i.id
                shelved.fields.shelves = array:,
                viewed.query = SELECT id _id, name FROM live
                stashed.query = SELECT name FROM item WHERE updated_at > :sql_last_value ORDER BY updated_at
                """);
    pipeline.start(source, pipeline.sink());
    expect(
        pipeline,
        "item",
        "{'1':{'brand':{'name':'Acme'},'tags':[{'label':'steel'},{'label':'sale'}]},"
            + "'2':{'brand':{'name':'Acme'},'tags':[]}}");
    expect(pipeline, "counted", "{'1':{'n':2},'2':{'n':0}}");
    expect(pipeline, "shelved", "{'1':{'shelves':['gifts','kitchen']},'2':{'shelves':['gifts']}}");
    expect(pipeline, "viewed", "{'1':{'name':'kettle'},'2':{'name':'lamp'}}");
    expect(pipeline, "stashed", "{'1':{'name':'kettle'},'2':{'name':'lamp'}}");

    pipeline
        .sql()
        .execute(
            """
            UPDATE brand SET name = 'Acme Ltd' WHERE id = 1;
            UPDATE tag SET item_id = 2 WHERE id = 1;
            UPDATE item SET name = 'pot' WHERE id = 1;
            UPDATE shelf SET name = 'cooking' WHERE code = 'k';
            DELETE FROM item_shelf WHERE item_id = 2""");
    expect(
        pipeline,
        "item",
        "{'1':{'brand':{'name':'Acme Ltd'},'tags':[{'label':'sale'}]},"
            + "'2':{'brand':{'name':'Acme Ltd'},'tags':[{'label':'steel'}]}}");
    expect(pipeline, "counted", "{'1':{'n':1},'2':{'n':1}}");
    expect(pipeline, "shelved", "{'1':{'shelves':['cooking','gifts']}}");
    expect(pipeline, "stashed", "{'1':{'name':'pot'},'2':{'name':'lamp'}}");

    pipeline.sql().execute("DELETE FROM tag WHERE id = 2; UPDATE item SET active = 0 WHERE id = 2");
    expect(pipeline, "item", "{'1':{'brand':{'name':'Acme Ltd'},'tags':[]}}");
    expect(pipeline, "counted", "{'1':{'n':0}}");
    expect(pipeline, "viewed", "{'1':{'name':'pot'}}");

    whileStopped(
        pipeline,
        source,
        "UPDATE brand SET name = 'A'; INSERT INTO tag (item_id, label) VALUES (1, 'new')");
    expect(pipeline, "item", "{'1':{'brand':{'name':'A'},'tags':[{'label':'new'}]}}");
    String tagged =
        "{\"nested\":{\"path\":\"tags\",\"query\":{\"match\":{\"tags.label\":\"new\"}}}}";
    assertThat(pipeline.search().search(pipeline.index("item"), tagged)).containsOnlyKeys("1");
  }

  @InEachMode
  void idsStayApartAndGoWithTheirRowsOrTheirQuery(Pipeline pipeline) {
    pipeline
        .sql()
        .execute(
            """
            CREATE TABLE t (a VARCHAR(9), b VARCHAR(9), PRIMARY KEY (a, b));
            INSERT INTO t VALUES ('1','23'), ('12','3'), ('x:y','z'), ('x','y:z')""");
    ConnectorConfig source =
        Items.source(
            pipeline,
            """
            keyed.query = SELECT a FROM t
            computed.query = SELECT CONCAT(a, '_', b) _id, '48.86,2.35' at FROM t WHERE a LIKE '1%'
            computed.fields.at = geo_point
            """);
    pipeline.start(source, pipeline.sink());
    expectIds(pipeline, "keyed", "1:23", "12:3", "x\\:y:z", "x:y\\:z");
    expectIds(pipeline, "computed", "1_23", "12_3");
    String near = "{\"geo_distance\":{\"distance\":\"5km\",\"at\":{\"lat\":48.85,\"lon\":2.34}}}";
    assertThat(pipeline.search().search(pipeline.index("computed"), near)).hasSize(2);

    pipeline.sql().execute("DELETE FROM t WHERE a = '1'");
    expectIds(pipeline, "keyed", "12:3", "x\\:y:z", "x:y\\:z");
    expectIds(pipeline, "computed", "12_3");

    pipeline
        .connect()
        .update(
            source
                .with("documents.keyed.query", "SELECT a FROM t WHERE b <> 'z'")
                .with(
                    "documents.computed.query",
                    "SELECT b _id, '0,0' at FROM t UNION SELECT 'u', '0,0'"));
    expectIds(pipeline, "keyed", "12:3", "x:y\\:z");
    expectIds(pipeline, "computed", "3", "z", "y:z", "u");
  }

  @InEachMode
  void manyChildrenArriveWholeAndInOrder(Pipeline pipeline) {
    Items.create(pipeline);
    pipeline
        .sql()
        .execute(
            "INSERT INTO item (id, name) VALUES (3, 'bare'), (4, 'crowded');"
                + "INSERT INTO tag (id, item_id, label) SELECT 2 + n, CASE WHEN n <= 250 THEN 2 ELSE 4 END, RPAD(CONCAT(n), 60, 'x') FROM "
                + Shop.numbers(20_250));
    String joined =
        """
        joined.query = SELECT g.tags FROM item i JOIN (SELECT item_id, CONCAT('[', \
        GROUP_CONCAT(JSON_OBJECT('label', label) ORDER BY id), ']') tags FROM tag GROUP BY item_id) g \
        ON g.item_id = i.id
        joined.fields.tags = object
        """;
    pipeline.start(
        Items.source(pipeline, NESTED + joined).with("batch.max.rows", "100"), pipeline.sink());

    pipeline.awaitCount("item", 4);
    pipeline.awaitCount("joined", 3);
    assertThat(pipeline.documents("item").get("3").get("tags")).hasToString("[]");
    for (String index : List.of("item", "joined")) {
      Map<String, JsonNode> documents = pipeline.documents(index);
      assertThat(documents.get("1").findValuesAsText("label")).containsExactly("steel", "sale");
      assertThat(documents.get("2").findValuesAsText("label")).isEqualTo(labels(1, 250));
      assertThat(documents.get("4").findValuesAsText("label")).isEqualTo(labels(251, 20_250));
    }
  }

  @InEachMode
  void oneLookupRowRebuildsItsManyDocumentsAndNoOthers(Pipeline pipeline) {
    Items.create(pipeline);
    pipeline
        .sql()
        .execute("INSERT INTO item (name, brand_id) SELECT n, 2 FROM " + Shop.numbers(20_000));
    pipeline.start(Items.source(pipeline, NESTED), pipeline.sink());
    pipeline.awaitCount("item", 20_002);
    long before = pipeline.written("item");

    pipeline.sql().execute("UPDATE brand SET name = 'Renamed' WHERE id = 2");

    Object renamed = Json.parse("{\"query\":{\"match\":{\"brand.name\":\"Renamed\"}}}");
    String count = "/" + pipeline.index("item") + "/_count";
    pipeline
        .await()
        .until(() -> pipeline.search().http().post(count, renamed).path("count").asInt() == 20_000);
    assertThat(pipeline.written("item") - before).isEqualTo(20_000);
  }

  @InEachMode
  void childOfAJoinFieldMovesBetweenShardsWithItsParent(Pipeline pipeline) {
    pipeline.use(Shared.elasticsearch(Elasticsearch.V7));
    Items.create(pipeline);
    pipeline.sql().execute("UPDATE item SET id = 4 WHERE id = 2");
    String index = pipeline.index("family");
    var http = pipeline.search().http();
    http.put(
        "/_index_template/" + index,
        Map.of(
            "index_patterns",
            index,
            "template",
            Map.of("settings", Map.of("number_of_shards", 8))));
    pipeline.start(
        Items.source(
            pipeline,
            """
            item.query = SELECT name FROM item
            item.topic = family
            item.join.field = kin
            tag.query = SELECT label FROM tag
            tag.topic = family
            tag.join.field = kin
            tag.join.parent = item_id
            """),
        pipeline.sink());
    expectIds(pipeline, "family", "1", "4", "tag:1", "tag:2");
    assertThat(http.get("/" + index + "/_search_shards?routing=1,4").get("shards")).hasSize(2);

    pipeline.sql().execute("UPDATE tag SET item_id = 4 WHERE id = 1; DELETE FROM tag WHERE id = 2");

    expect(
        pipeline,
        "family",
        "{'1':{'name':'kettle','kin':{'name':'item'}},'4':{'name':'lamp','kin':{'name':'item'}},"
            + "'tag:1':{'label':'steel','kin':{'name':'tag','parent':'4'}}}");
    pipeline.awaitCount("family", 3);
    String withChild = "{\"has_child\":{\"type\":\"tag\",\"query\":{\"match_all\":{}}}}";
    assertThat(pipeline.search().search(index, withChild)).containsOnlyKeys("4");

    pipeline.sql().execute("UPDATE tag SET item_id = NULL");

    pipeline
        .await()
        .untilAsserted(
            () ->
                assertThat(pipeline.documents("family").get("tag:1"))
                    .hasToString("{\"label\":\"steel\"}"));
    pipeline.awaitCount("family", 3);
  }

  @InEachMode
  void secondRowForOneIdFailsTheTaskAndPointsToNested(Pipeline pipeline) {
    Items.create(pipeline);
    pipeline.sql().execute("DELETE FROM tag WHERE id = 2");
    ConnectorConfig source =
        Items.source(pipeline, "flat.query = SELECT label FROM item i JOIN tag ON item_id = i.id")
            .with("error.grace.ms", "0");
    pipeline.start(source, pipeline.sink());
    expect(pipeline, "flat", "{'1':{'label':'steel'}}");

    pipeline.sql().execute("INSERT INTO tag (item_id, label) VALUES (1, 'second')");

    Optional<String> failure =
        await()
            .atMost(Duration.ofMinutes(2))
            .until(() -> pipeline.connect().failure(source.name()), Optional::isPresent);
    assertThat(failure.orElseThrow()).contains("flat", "two rows with the id 1", "nested");
    assertThat(pipeline.documents("flat")).hasToString("{1={\"label\":\"steel\"}}");
  }

  private static void whileStopped(Pipeline pipeline, ConnectorConfig source, String changes) {
    String path = "/connectors/" + source.name();
    pipeline.connect().request("PUT", path + "/stop", null);
    pipeline.await().until(() -> pipeline.connect().status(source.name()).path("tasks").isEmpty());
    pipeline.sql().execute(changes);
    pipeline.connect().request("PUT", path + "/resume", null);
  }

  private static List<String> labels(int first, int last) {
    return IntStream.rangeClosed(first, last)
        .mapToObj(n -> (n + "x".repeat(60)).substring(0, 60))
        .toList();
  }

  private static void expect(Pipeline pipeline, String document, String singleQuotedJson) {
    pipeline.awaitDocuments(document, singleQuotedJson.replace('\'', '"'));
  }

  private static void expectIds(Pipeline pipeline, String document, String... ids) {
    pipeline
        .await()
        .untilAsserted(() -> assertThat(pipeline.documents(document)).containsOnlyKeys(ids));
  }
}
