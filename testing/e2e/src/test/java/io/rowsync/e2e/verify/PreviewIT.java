package io.rowsync.e2e.verify;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.rowsync.connect.ConnectorConfig;
import io.rowsync.connect.Json;
import io.rowsync.e2e.fixture.Cli;
import io.rowsync.e2e.fixture.OnEachDatabase;
import io.rowsync.e2e.fixture.Pipeline;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PreviewIT {
  private static final String TABLES =
      """
      CREATE TABLE brand (id INT PRIMARY KEY, name VARCHAR(20));
      CREATE TABLE item (id INT PRIMARY KEY, brand_id INT, price DECIMAL(6,2), changed TIMESTAMP NULL);
      CREATE TABLE tag (id INT PRIMARY KEY, item_id INT, label VARCHAR(20));
      INSERT INTO brand VALUES (1, 'Acme');
      INSERT INTO item VALUES (1, 1, 42.5, NULL), (2, 1, 3, NULL), (3, 1, 4, NULL), (4, 1, 5, NULL);
      INSERT INTO tag VALUES (1, 1, 'steel');
      """;

  @TempDir Path folder;

  private static ConnectorConfig source(Pipeline pipeline) {
    return pipeline
        .source()
        .without("table.include.list")
        .with("documents", "item")
        .with("tracking.columns", "item.changed")
        .with(
            "documents.item.query",
            "SELECT i.price, b.name AS brand FROM item i JOIN brand b ON b.id = i.brand_id")
        .with("documents.item.nested", "tags")
        .with("documents.item.nested.tags.query", "SELECT label FROM tag WHERE item_id = :id");
  }

  @OnEachDatabase(postgres = false)
  void optionsChangeTinyintsAndSetsAsTheManualSays(Pipeline pipeline) {
    pipeline
        .sql()
        .execute(
            """
            CREATE TABLE item (id INT PRIMARY KEY, off TINYINT(1), two TINYINT(1), plus TINYINT(1) UNSIGNED,
              wide TINYINT, tags SET('a', 'b'));
            INSERT INTO item VALUES (1, 0, 2, 1, 1, 'a,b')""");
    var checker = new Checker(pipeline, folder);
    checker.define(Map.of("item", "SELECT off, two, plus, wide, tags FROM item"));
    String source =
        checker.cli.write(
            checker.source.with("documents.item.options", "tinyint_as_boolean,set_as_text"));

    assertThat(checker.cli.run("preview", source, "--json").succeeded())
        .contains("{\"off\":false,\"two\":true,\"plus\":1,\"wide\":1,\"tags\":\"a,b\"}");
  }

  @OnEachDatabase
  void namesMissingIndexesWithStatementsThatWork(Pipeline pipeline) {
    pipeline.sql().execute(TABLES);
    var cli = new Cli(folder);
    String file = cli.write(source(pipeline));

    String first = cli.run("preview", file).succeeded();
    assertThat(first)
        .containsPattern("DOCUMENT +TABLE +INSERTS +UPDATES +DELETES +NOTE")
        .containsPattern(
            "item +\\S+item +poll by changed +poll by changed +sweep +changed has no index\n")
        .containsPattern("item +\\S+tag +sweep +sweep +sweep +it has no tracking column\n");
    assertThat(first.lines().filter(line -> line.startsWith("{\"_index\""))).hasSize(3);
    List<String> statements =
        first.lines().filter(line -> line.strip().startsWith("CREATE INDEX")).toList();
    assertThat(statements)
        .map(line -> line.replaceAll(".*\\.|[`\";]", ""))
        .containsExactlyInAnyOrder(
            pipeline.engine().isLikeMySql() ? "item (changed)" : "item (changed, id)",
            "item (brand_id)",
            "tag (item_id)");

    statements.forEach(pipeline.sql()::execute);
    assertThat(cli.run("preview", file).succeeded()).contains("The database lacks no index.");
  }

  @Test
  void showsWhatTheConnectorsThenWrite(Pipeline pipeline) {
    pipeline.sql().execute(TABLES);
    var cli = new Cli(folder);
    ConnectorConfig source = source(pipeline).with("capture", "binlog");
    ConnectorConfig sink =
        pipeline
            .sink()
            .with("index.mappings", "{\"properties\": {\"brand\": {\"type\": \"keyword\"}}}")
            .with("transforms", "mark")
            .with("transforms.mark.type", "org.apache.kafka.connect.transforms.InsertField$Value")
            .with("transforms.mark.static.field", "origin")
            .with("transforms.mark.static.value", "shop");
    String index = pipeline.index("item");

    Cli.Result whole = cli.run("preview", cli.write(source), cli.write(sink));
    String line = cli.run("preview", ".", "--json", "--where", "price > 40").succeeded();
    assertThat(whole.exitCode()).as("%s", whole).isOne();
    assertThat(whole.out())
        .containsPattern("tag +binlog +binlog +binlog\n")
        .contains("Problem:", "REPLICATION");
    assertThat(line.strip())
        .isEqualTo(
            "{\"_index\":\"%s\",\"_id\":\"1\",\"_source\":%s}",
            index,
            "{\"price\":42.50,\"brand\":\"Acme\",\"tags\":[{\"label\":\"steel\"}],\"origin\":\"shop\"}");
    assertThat(pipeline.search().http().send("GET", "/" + index, null).status()).isEqualTo(404);

    pipeline.start(source(pipeline), sink);
    pipeline.awaitCount("item", 4);
    JsonNode mapping = Json.parse(whole.out().replaceFirst("(?s).*?matches it:(.*?)\n\n.*", "$1"));
    assertThat(pipeline.documents("item").get("1")).isEqualTo(Json.parse(line).path("_source"));
    assertThat(pipeline.search().mapping(index)).isEqualTo(mapping.path("properties"));
  }
}
