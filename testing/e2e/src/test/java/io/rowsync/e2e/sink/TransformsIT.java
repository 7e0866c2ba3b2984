package io.rowsync.e2e.sink;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.rowsync.connect.ConnectorConfig;
import io.rowsync.e2e.fixture.Pipeline;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TransformsIT {
  private static final String OURS = "io.rowsync.transforms.";
  private static final String KAFKAS = "org.apache.kafka.connect.transforms.";
  private static final String JSON_CONVERTER = "org.apache.kafka.connect.json.JsonConverter";
  private static final Map<String, String> TRANSFORMS =
      Map.ofEntries(
          Map.entry("transforms", "dates,json,split,cast,drop"),
          Map.entry("transforms.dates.type", OURS + "FormatDates"),
          Map.entry("transforms.dates.format", "yyyy-MM-dd HH:mm:ss.SSSSSS"),
          Map.entry("transforms.dates.timezone", "America/Los_Angeles"),
          Map.entry("transforms.json.type", OURS + "ParseJson"),
          Map.entry("transforms.json.fields", "extra"),
          Map.entry("transforms.split.type", OURS + "Split"),
          Map.entry("transforms.split.fields", "tags"),
          Map.entry("transforms.cast.type", KAFKAS + "Cast$Value"),
          Map.entry("transforms.cast.spec", "active:boolean"),
          Map.entry("transforms.drop.type", KAFKAS + "ReplaceField$Value"),
          Map.entry("transforms.drop.exclude", "secret"));

  @ParameterizedTest(name = "on the {0}, {1}")
  @CsvSource({
    "source, document",
    "sink, document",
    "source, schemas",
    "source, schemaless",
    "sink, schemaless"
  })
  void transformedRowsKeepTheirTypesAndTheirDeletes(
      String side, String converter, Pipeline pipeline) {
    pipeline
        .sql()
        .execute(
            """
            CREATE TABLE t (id INT PRIMARY KEY, a DATETIME(6), b DATETIME, c DATE, price DECIMAL(20,4),
              extra TEXT, tags VARCHAR(20), active TINYINT, secret VARCHAR(9));
            INSERT INTO t VALUES
              (1,'2025-02-03 04:05:06.789123',NULL,'2025-02-03',1234567890123456.7891,'{"k":[1]}','x,y',1,'s'),
              (2,NULL,NULL,'2025-02-04',NULL,NULL,NULL,0,NULL)""");
    Map<String, String> none = Map.of();
    pipeline.start(
        with(converter, pipeline.source()).with(side.equals("source") ? TRANSFORMS : none),
        with(converter, pipeline.sink()).with(side.equals("sink") ? TRANSFORMS : none));
    pipeline.awaitCount("t", 2);
    String index = pipeline.index("t");
    assertThat(pipeline.search().search(index, "{\"range\":{\"c\":{\"lt\":\"2025-02-04\"}}}"))
        .containsOnlyKeys("1");

    pipeline.sql().execute("DELETE FROM t WHERE id=2");

    pipeline.awaitDocuments(
        "t",
        """
        {"1":{"id":1,"a":"2025-02-03 04:05:06.789123","b":null,"c":"2025-02-03 00:00:00.000000",
              "price":1234567890123456.7891,"extra":{"k":[1]},"tags":["x","y"],"active":true}}""");
    JsonNode mapping = pipeline.search().mapping(index);
    assertThat(
            Stream.of("a", "b", "c", "price", "active")
                .map(field -> mapping.path(field).path("type").asText()))
        .containsExactly("date", "date", "date", "double", "boolean");
    assertThat(mapping.has("secret")).isFalse();
  }

  private static ConnectorConfig with(String converter, ConnectorConfig config) {
    if (converter.equals("document")) {
      return config;
    }
    return config
        .without("key.converter", "header.converter")
        .with("value.converter", JSON_CONVERTER)
        .with("value.converter.schemas.enable", Boolean.toString(converter.equals("schemas")));
  }
}
