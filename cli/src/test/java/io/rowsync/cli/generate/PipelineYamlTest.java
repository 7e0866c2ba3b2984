package io.rowsync.cli.generate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowsync.cli.files.ConnectorFiles;
import io.rowsync.connect.Json;
import io.rowsync.migrate.generate.Connector;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PipelineYamlTest {
  @TempDir Path folder;

  private final Connector source =
      Connector.source("shop", "localhost:9092")
          .set("connection.url", "jdbc:mysql://db/shop")
          .set("topic.prefix", "shop.")
          .set("documents", "item")
          .set("documents.item.query", "SELECT id\nFROM item");
  private final Connector sink =
      Connector.sink("shop", "shop\\.item").set("connection.url", "http://search:9200");
  private final List<Connector> both = List.of(source, sink);

  @Test
  void writesOnlyWhatIsNotFilledInWithItsReasons() {
    source
        .set("documents.item.nested.b.query", "SELECT 2")
        .set("documents.item.nested.a.query", "SELECT 1")
        .set("documents.item.nested.a.single", "true")
        .set("documents.item.nested", "a,b")
        .set("documents.item.fields.price.net", "skip")
        .comment("", "About the source.")
        .comment("documents.item", "word ".repeat(20))
        .comment("documents.item.fields.price.net", "A secret.");
    sink.set("index.mappings", "{\"properties\":{\"no\":{\"type\":\"text\",\"index\":false}}}");

    assertThat(PipelineYaml.of(both))
        .isEqualTo(
            """
            name: shop
            # About the source.
            source:
              connection:
                url: jdbc:mysql://db/shop
              documents:
                # word word word word word word word word word word word word word word word word word
                # word word word
                item:
                  query: |
                    SELECT id
                    FROM item
                  nested:
                    a:
                      query: |
                        SELECT 1
                      single: true
                    b:
                      query: |
                        SELECT 2
                  fields:
                    # A secret.
                    price.net: skip
            sink:
              connection:
                url: http://search:9200
              index.mappings:
                properties:
                  'no': {type: text, index: false}
            """);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "null",
        "~",
        "007",
        "1e3",
        "-0",
        "<<",
        "true",
        "a: b",
        "a #b",
        "*a",
        "!a",
        "'",
        "\"",
        "\\",
        "订单😀",
        "a \n\tb",
        "a\r\nb",
        "a\u0001b",
        "a\u0085b: c",
        "a\u2028b: c",
        "a\n\n---\n# b"
      })
  void anyTextIsReadBackAsItWas(String text) throws IOException {
    source
        .set("connection.password", " " + text)
        .set("connection.user", text)
        .set("documents.item.query", text)
        .set("documents.item.fields." + text, "skip")
        .comment("documents.item.fields." + text, text)
        .comment("documents.item", text);
    var json = Json.write(Map.of("_meta", Map.of(text, List.of(text, 1.5))));
    sink.set("index.mappings", json);
    Files.writeString(folder.resolve("shop.yaml"), PipelineYaml.of(both));

    assertThat(read()).containsExactly(source.config(), sink.config());
  }

  @Test
  void aFileInTheOtherFormatIsInTheWayUntilItIsReplaced() {
    var output = new OutputOptions();
    output.folder = folder;
    output.format = OutputOptions.Format.JSON;
    output.write(both);
    assertThat(folder.toFile().list()).containsOnly("shop-source.json", "shop-sink.json");

    output.format = OutputOptions.Format.YAML;
    assertThatThrownBy(() -> output.write(both)).hasMessageContaining("shop-source.json exists");
    output.force = true;
    output.write(both);

    assertThat(folder.toFile().list()).containsOnly("shop.yaml");
  }

  private List<Map<String, String>> read() {
    return ConnectorFiles.read(List.of(folder)).all().stream()
        .map(file -> file.raw().without("name").config())
        .toList();
  }
}
