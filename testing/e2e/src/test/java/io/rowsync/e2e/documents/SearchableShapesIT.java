package io.rowsync.e2e.documents;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import io.rowsync.connect.ConnectorConfig;
import io.rowsync.connect.Json;
import io.rowsync.e2e.fixture.Cli;
import io.rowsync.e2e.fixture.InEachMode;
import io.rowsync.e2e.fixture.OnEachDatabase;
import io.rowsync.e2e.fixture.Pipeline;
import io.rowsync.e2e.fixture.Shared;
import io.rowsync.stack.Elasticsearch;
import io.rowsync.stack.Engine;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Plain arrays, objects of attributes, flags, UUIDs and vectors, as a search finds them. */
class SearchableShapesIT {
  private static final String TABLES =
      """
      CREATE TABLE item (id INT PRIMARY KEY, sold SMALLINT, shown VARCHAR(5), uid BINARY(16), near TEXT);
      CREATE TABLE tag (id INT PRIMARY KEY, item_id INT, label VARCHAR(20), weight INT);
      CREATE TABLE attr (id INT PRIMARY KEY, item_id INT, name VARCHAR(20), val TEXT);
      INSERT INTO item VALUES (1, 2, 'Y', 0x00112233445566778899aabbccddeeff, '[1, 0.5, 0]'),
        (2, 0, 'no', NULL, '0,0,0'), (3, NULL, '', NULL, NULL);
      INSERT INTO tag VALUES (1, 1, 'steel', 7), (2, 2, 'wood', 8), (3, 2, 'sale', NULL);
      INSERT INTO attr VALUES (1, 1, 'colour', 'red'), (2, 1, 'size', 'S'), (3, 1, 'size', 'M'),
        (4, 1, NULL, 'x'), (5, 2, 'colour.tone', 'red'), (6, 2, 'colour', NULL)
      """;
  private static final String ITEM =
      """
      item.query = SELECT i.*, (SELECT JSON_ARRAYAGG(JSON_OBJECT('label', t.label)) FROM tag t \
      WHERE t.item_id = i.id AND t.weight = 7) AS built FROM item i
      item.fields.sold = boolean
      item.fields.shown = boolean
      item.fields.uid = uuid
      item.fields.near = vector
      item.nested = tags,weights,first,attrs
      item.nested.tags.query = SELECT label FROM tag WHERE item_id = :id
      item.nested.tags.as = values
      item.nested.weights.query = SELECT weight FROM tag WHERE item_id = :id
      item.nested.weights.as = values
      item.nested.first.query = SELECT label FROM tag WHERE item_id = :id ORDER BY id LIMIT 1
      item.nested.first.as = values
      item.nested.first.single = true
      item.nested.attrs.query = SELECT name, val FROM attr WHERE item_id = :id
      item.nested.attrs.as = fields
      """;
  private static final String DOCUMENTS =
      """
      {"1": {"id": 1, "sold": true, "shown": true, "uid": "00112233-4455-6677-8899-aabbccddeeff",
             "near": [1, 0.5, 0], "built": [{"label": "steel"}], "tags": ["steel"], "weights": [7],
             "first": "steel", "attrs": {"colour": "red", "size": ["S", "M"]}},
       "2": {"id": 2, "sold": false, "shown": false, "uid": null, "near": [0, 0, 0], "built": null,
             "tags": ["wood", "sale"], "weights": [8, null], "first": "wood",
             "attrs": {"colour.tone": "red", "colour": null}},
       "3": {"id": 3, "sold": null, "shown": null, "uid": null, "near": null, "built": null,
             "tags": [], "weights": [], "first": null, "attrs": {}}}""";

  private static final String MYSQL_TYPES =
      """
      CREATE TABLE t (id INT PRIMARY KEY, e VECTOR(3), cost DECIMAL(8, 2));
      INSERT INTO t VALUES (1, STRING_TO_VECTOR('[0.25, -1.5, 3.5]'), -1234.5)
      """;

  /** The type stands in for pgvector's, with its name, its text and its modifier. */
  private static final String POSTGRES_TYPES =
      """
      create type vector;
      create function vector_in(cstring) returns vector language internal strict as 'textin';
      create function vector_out(vector) returns cstring language internal strict as 'textout';
      create type vector (input = vector_in, output = vector_out, typmod_in = bittypmodin, like = text);
      create table t (id int primary key, e vector(3), cost money);
      insert into t values (1, '[0.25,-1.5,3.5]', -1234.5)
      """;

  @TempDir Path folder;

  @OnEachDatabase
  void areTypedAndSearchable(Pipeline pipeline) {
    pipeline.sql().execute(TABLES);
    String aggregates =
        """
        agg.query = SELECT i.id, (SELECT JSON_ARRAYAGG(label) FROM tag WHERE item_id = i.id) AS labels, a.attrs \
        FROM item i LEFT JOIN (SELECT item_id, %s(name, val) AS attrs FROM attr WHERE id < 3 GROUP BY item_id) a \
        ON a.item_id = i.id
        """
            .formatted(pipeline.engine().isLikeMySql() ? "JSON_OBJECTAGG" : "jsonb_object_agg");
    String models =
        """
        model.query = SELECT id, e FROM embedding WHERE id = 3
        model.fields.e = vector
        """;
    pipeline
        .sql()
        .execute(
            "CREATE TABLE embedding (id INT PRIMARY KEY, e TEXT); INSERT INTO embedding VALUES (1, '[1, 2]'), (2, '[3, 4]'), (3, '[1, 2, 3, 4]')");
    ConnectorConfig source = Items.source(pipeline, ITEM + aggregates + models);
    pipeline.start(source, pipeline.sink());

    requireSearchable(pipeline, "flattened");
    assertThat(
            nearest(
                pipeline,
                "item",
                "{\"knn\": {\"field\": \"near\", \"query_vector\": [1, 1, 0], \"k\": 1, \"num_candidates\": 5}}"))
        .containsExactly("1");
    pipeline.awaitCount("model", 1);
    assertThat(pipeline.search().mapping(pipeline.index("model")).at("/e/dims").asInt())
        .isEqualTo(4);
    pipeline.awaitCount("agg", 3);
    assertThat(found(pipeline, "agg", "{\"match\": {\"labels\": \"sale\"}}")).containsExactly("2");
    assertThat(found(pipeline, "agg", "{\"term\": {\"attrs.size\": \"S\"}}")).containsExactly("1");

    pipeline.sql().execute("INSERT INTO attr VALUES (7, 3, 'colour', 'red')");
    pipeline
        .await()
        .until(
            () -> found(pipeline, "item", "{\"term\": {\"attrs.colour\": \"red\"}}").size() == 2);
    if (pipeline.engine() == Engine.MARIADB) {
      Cli cli = new Cli(folder);
      cli.run("verify", cli.write(source), cli.write(pipeline.sink())).succeeded();
    }
  }

  @Test
  void areMappedForOpenSearchAndPassAnyConverter(Pipeline pipeline) {
    pipeline.use(Shared.elasticsearch(Elasticsearch.OPENSEARCH));
    pipeline.sql().execute(TABLES);
    ConnectorConfig source =
        schemaless(Items.source(pipeline, ITEM + "late.query = SELECT id FROM item"));
    ConnectorConfig sink = schemaless(pipeline.sink());
    pipeline.start(source, sink);

    requireSearchable(pipeline, "flat_object");
    assertThat(pipeline.search().mapping(pipeline.index("item")).at("/near/dimension").asInt())
        .isEqualTo(3);
    assertThat(
            nearest(
                pipeline,
                "item",
                "{\"size\": 2, \"query\": {\"knn\": {\"near\": {\"vector\": [0, 0.1, 0], \"k\": 2}}}}"))
        .containsExactly("2", "1");
    Cli cli = new Cli(folder);
    cli.run("verify", cli.write(source), cli.write(sink)).succeeded();

    pipeline
        .connect()
        .update(
            source
                .with("documents.late.query", "SELECT id, near FROM item")
                .with("documents.late.fields.near", "vector:3"));
    pipeline
        .await()
        .untilAsserted(
            () ->
                assertThat(
                        pipeline
                            .search()
                            .http()
                            .get("/" + pipeline.index("late") + "/_mapping")
                            .findPath("retyped")
                            .toString())
                    .contains("calls for an index with index.knn"));
  }

  @InEachMode
  void theDatabasesOwnTypesGiveNumbers(Pipeline pipeline) {
    Engine engine = pipeline.engine();
    assumeTrue(engine != Engine.MARIADB, "MariaDB has vectors from 11.7 on");
    pipeline.sql().execute(engine == Engine.MYSQL ? MYSQL_TYPES : POSTGRES_TYPES);
    pipeline.start(
        Items.source(pipeline, "chosen.query = SELECT e AS other FROM t")
            .with("table.include.list", "t"),
        pipeline.sink());

    pipeline.awaitDocuments(
        "t", "{\"1\": {\"id\": 1, \"e\": [0.25, -1.5, 3.5], \"cost\": -1234.50}}");
    pipeline.awaitDocuments("chosen", "{\"1\": {\"other\": [0.25, -1.5, 3.5]}}");
    JsonNode mapping = pipeline.search().mapping(pipeline.index("t"));
    assertThat(mapping.at("/e/dims").asInt()).isEqualTo(3);
    assertThat(mapping.at("/cost/type").asText()).isEqualTo("double");
    assertThat(pipeline.search().mapping(pipeline.index("chosen")).at("/other/dims").asInt())
        .isEqualTo(3);

    String next = "'[1.5,2.5,3.5]'";
    pipeline
        .sql()
        .execute(
            "update t set e = "
                + (engine == Engine.MYSQL ? "string_to_vector(" + next + ")" : next));
    pipeline.awaitDocuments("chosen", "{\"1\": {\"other\": [1.5, 2.5, 3.5]}}");
  }

  @Test
  void validationNamesWhatDoesNotFit(Pipeline pipeline) {
    pipeline.sql().execute(TABLES);
    Map.of(
            "item.nested.tags.query = SELECT label, weight FROM tag WHERE item_id = :id",
            "values takes one column, and the query gives [label, weight]",
            "item.nested.attrs.single = true",
            "fields always gives one object",
            "item.nested.attrs.as = map",
            "'map' is not objects, values or fields",
            "item.fields.id = uuid",
            "does not suit the INTEGER column id",
            "item.fields.shown = vector",
            "as in vector:384",
            "item.mappings = {\"name\": {\"type\": \"text\"}}",
            "Put the field name under \"properties\"",
            "item.settings = {",
            "Not valid JSON")
        .forEach(
            (line, message) -> {
              String[] key = line.split(" = ", 2);
              ConnectorConfig source =
                  Items.source(pipeline, ITEM).with("documents." + key[0], key[1]);
              assertThat(pipeline.connect().validate(source).toString()).contains(message);
            });
  }

  private static void requireSearchable(Pipeline pipeline, String typeOfFields) {
    pipeline.awaitDocuments("item", DOCUMENTS);
    JsonNode mapping = pipeline.search().mapping(pipeline.index("item"));
    assertThat(mapping.at("/attrs/type").asText()).isEqualTo(typeOfFields);
    assertThat(mapping.path("attrs").has("properties")).isFalse();
    assertThat(
            List.of(
                "{\"term\": {\"tags.keyword\": \"steel\"}}",
                "{\"range\": {\"weights\": {\"lt\": 8}}}",
                "{\"term\": {\"attrs.colour\": \"red\"}}",
                "{\"term\": {\"attrs.size\": \"M\"}}",
                "{\"term\": {\"shown\": true}}",
                "{\"term\": {\"uid\": \"00112233-4455-6677-8899-aabbccddeeff\"}}",
                "{\"nested\": {\"path\": \"built\", \"query\": {\"match\": {\"built.label\": \"steel\"}}}}"))
        .allSatisfy(query -> assertThat(found(pipeline, "item", query)).containsExactly("1"));
  }

  private static ConnectorConfig schemaless(ConnectorConfig config) {
    return config
        .with("value.converter", "org.apache.kafka.connect.json.JsonConverter")
        .with("value.converter.schemas.enable", "false");
  }

  private static Set<String> found(Pipeline pipeline, String document, String query) {
    return pipeline.search().search(pipeline.index(document), query).keySet();
  }

  private static List<String> nearest(Pipeline pipeline, String document, String search) {
    return pipeline
        .search()
        .http()
        .post("/" + pipeline.index(document) + "/_search", Json.parse(search))
        .findValuesAsText("_id");
  }
}
