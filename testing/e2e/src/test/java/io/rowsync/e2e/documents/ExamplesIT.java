package io.rowsync.e2e.documents;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowsync.connect.ConnectorConfig;
import io.rowsync.e2e.fixture.OnPostgres;
import io.rowsync.e2e.fixture.Pipeline;
import io.rowsync.e2e.fixture.Project;
import io.rowsync.e2e.fixture.Shared;
import io.rowsync.stack.Elasticsearch;
import io.rowsync.stack.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Every example in config/ that defines documents, with only its addresses changed. */
class ExamplesIT {
  @Test
  void examplesGiveTheirDocuments(Pipeline pipeline) throws IOException {
    pipeline.use(Shared.elasticsearch(Elasticsearch.V7));
    pipeline.sql().execute(Files.readString(Project.HOME.resolve("config/shop.sql")));
    for (ConnectorConfig example : examples()) {
      pipeline.post(pointedAt(pipeline, example));
    }
    pipeline.start(pipeline.sink());

    pipeline.awaitDocuments(
        "listing",
        """
        {"1":{"name":"Steel kettle","brand":"Acme","reviews":["Boils fast","Loud"]},
         "2":{"name":"Desk lamp","brand":"Borel","reviews":null},
         "3":{"name":"Cast iron pan","brand":"Acme","reviews":null}}""");
    pipeline.awaitDocuments(
        "branch",
        """
        {"store_1":{"city":"Berlin","location":"52.5200,13.4050","hours":{"open":9,"close":20}},
         "store_2":{"city":"Lyon","location":"45.7640,4.8357","hours":null}}""");
    pipeline.awaitDocuments(
        "catalog",
        """
        {"1":{"name":"Steel kettle","brand":{"name":"Acme"},
              "reviews":[{"stars":5,"text":"Boils fast"},{"stars":2,"text":"Loud"}],
              "stores":[{"city":"Berlin","quantity":12},{"city":"Lyon","quantity":3}]},
         "2":{"name":"Desk lamp","brand":{"name":"Borel"},"reviews":[],"stores":[]},
         "3":{"name":"Cast iron pan","brand":{"name":"Acme"},"reviews":[],"stores":[]}}""");
    pipeline.awaitDocuments(
        "reviewed",
        """
        {"1":{"name":"Steel kettle","relation":{"name":"product"}},
         "2":{"name":"Desk lamp","relation":{"name":"product"}},
         "3":{"name":"Cast iron pan","relation":{"name":"product"}},
         "review:1":{"stars":5,"relation":{"name":"review","parent":"1"}},
         "review:2":{"stars":2,"relation":{"name":"review","parent":"1"}}}""");
    pipeline.awaitDocuments(
        "price_list",
        """
        {"1":{"id":1,"name":"Steel kettle","price":39.90},
         "2":{"id":2,"name":"Desk lamp","price":24.50},
         "3":{"id":3,"name":"Cast iron pan","price":54.00}}""");
    pipeline.awaitDocuments(
        "enriched",
        """
        {"1":{"name":"Steel kettle","brand_id":1,"brand":{"name":"Acme"}},
         "2":{"name":"Desk lamp","brand_id":2,"brand":{"name":"Borel"}},
         "3":{"name":"Cast iron pan","brand_id":1,"brand":{"name":"Acme"}}}""");
    String nearParis = "{\"geo_distance\":{\"distance\":\"500km\",\"location\":\"48.86,2.35\"}}";
    assertThat(pipeline.search().search(pipeline.index("branch"), nearParis))
        .containsOnlyKeys("store_2");
  }

  @OnPostgres
  void theExampleForPostgresIsFollowedByItsPollsAlone(Pipeline pipeline) throws IOException {
    try (Sql sql = pipeline.database().createDatabase(pipeline.name())) {
      sql.execute(Files.readString(Project.HOME.resolve("config/shop-postgresql.sql")));
      pipeline.start(
          pointedAt(pipeline, Project.example("source-postgresql.json"))
              .with("sweep.time.percent", "0"),
          pipeline.sink());
      pipeline.awaitCount("catalog", 2);

      sql.execute(
          """
          UPDATE product SET status = 'sold out' WHERE price > 30;
          INSERT INTO review (product_id, stars, written_at)
          SELECT id, 2, '2025-04-01 12:00Z' FROM product WHERE price < 30""");
    }

    pipeline.awaitCount("review", 2);
    pipeline.awaitDocuments(
        "catalog",
        """
        {"0b6f3c1e-5d0a-4c8e-9a57-2f1d7e4b8c01":
           {"name":"Steel kettle","price":39.90,"status":"sold out","tags":["kitchen","steel"],
            "details":{"litres":1.7},"litres":1.7,"reviews":[{"stars":5,"written_at":"2025-03-01T09:00:00Z"}]},
         "0b6f3c1e-5d0a-4c8e-9a57-2f1d7e4b8c02":
           {"name":"Desk lamp","price":24.50,"status":"in stock","tags":[],
            "details":null,"litres":null,"reviews":[{"stars":2,"written_at":"2025-04-01T12:00:00Z"}]}}""");
  }

  private static List<ConnectorConfig> examples() throws IOException {
    try (Stream<Path> files = Files.list(Project.HOME.resolve("config"))) {
      return files
          .filter(file -> file.toString().endsWith(".json"))
          .map(ConnectorConfig::read)
          .filter(example -> example.config().containsKey("documents"))
          .filter(example -> example.config().get("connection.url").startsWith("jdbc:mysql"))
          .toList();
    }
  }

  private static ConnectorConfig pointedAt(Pipeline pipeline, ConnectorConfig example) {
    Map<String, String> source = pipeline.source().without("table.include.list").config();
    var settings = new HashMap<>(source);
    for (String key : example.config().keySet()) {
      if (key.contains(".connection.")) {
        settings.put(key, source.get(key.substring(key.indexOf("connection."))));
      }
    }
    return example.named(pipeline.name() + "-" + example.name()).with(settings);
  }
}
