package io.rowsync.e2e.reader;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.rowsync.connect.ConnectorConfig;
import io.rowsync.connect.Http;
import io.rowsync.connect.Json;
import io.rowsync.e2e.fixture.Pipeline;
import io.rowsync.e2e.fixture.Shared;
import io.rowsync.e2e.sink.FaultProxy;
import io.rowsync.stack.WorkerSpec;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.Test;

class ReaderSettingsIT {
  @Test
  void theExampleFollowsItsIndexOnTheOldestWorker(Pipeline pipeline) {
    pipeline.use(Shared.worker(WorkerSpec.OLDEST_KAFKA));
    var products = new Docs(pipeline.search().http(), pipeline.index("product"));
    products.put("1", "{\"id\":1,\"price\":39.90,\"name\":\"Steel kettle\"}");
    products.put("2", "{\"id\":2,\"price\":24.50,\"name\":\"Desk lamp\"}");
    var rig = new ReaderRig(pipeline);

    pipeline.start(rig.example(products.name()));
    products.put("3", "{\"id\":3,\"price\":54.00}");

    rig.awaitValues(
        "{\"name\":\"Steel kettle\",\"price\":39.90}", "{\"name\":null,\"price\":54.00}");
  }

  @Test
  void theSinkCopiesAnIndexWithItsRoutingAndEveryDigit(Pipeline pipeline) {
    var docs = Docs.create(pipeline, "docs", 2).put("a?routing=shop", Docs.EXACT);
    var copy = Docs.create(pipeline, "read", 5);
    var rig = new ReaderRig(pipeline);

    pipeline.start(rig.config(docs.name(), "once"), pipeline.sink());

    pipeline.awaitCount("read", 1);
    assertThat(copy.http().send("GET", "/" + copy.name() + "/_doc/a?routing=shop", null).body())
        .contains("\"_routing\":\"shop\"", Docs.EXACT);
  }

  @Test
  void transformsAndOtherConvertersRoundNoNumber(Pipeline pipeline) {
    var docs = Docs.create(pipeline, "docs", 1).put("a", Docs.EXACT);
    var rig = new ReaderRig(pipeline);
    ConnectorConfig config = rig.config(docs.name(), "once");

    pipeline.start(
        config
            .named(rig.name() + "-json")
            .with("value.converter", "org.apache.kafka.connect.json.JsonConverter")
            .with("value.converter.schemas.enable", "false"),
        config
            .named(rig.name() + "-transformed")
            .with("transforms", "keep")
            .with("transforms.keep.type", "org.apache.kafka.connect.transforms.ReplaceField$Value")
            .with("transforms.keep.include", "fine"));

    pipeline
        .await()
        .untilAsserted(
            () ->
                assertThat(rig.values())
                    .map(Json::parse)
                    .containsExactlyInAnyOrder(
                        Json.parse("{\"fine\":0.12345678901234567890123}"),
                        Json.parse(
                            "{\"big\":\"123456789012345678901234567890\",\"price\":39.9,\"fine\":\"0.12345678901234567890123\",\"text\":\"茶 😀\"}")));
  }

  @Test
  void aNewIndexANewSearchAndAResetEachStartAgain(Pipeline pipeline) {
    var docs = Docs.create(pipeline, "docs", 1).put("a", "{\"n\":1}");
    var rig = new ReaderRig(pipeline);
    ConnectorConfig config = rig.config(docs.name(), "follow");
    pipeline.start(config);
    rig.awaitValues("{\"n\":1}");

    pipeline.search().deleteIndex(docs.name());
    Docs.create(pipeline, "docs", 1).put("b", "{\"n\":2,\"tag\":\"t\"}");
    rig.awaitValues("{\"n\":1}", "{\"n\":2,\"tag\":\"t\"}");

    rig.stop();
    String offsets = "/connectors/" + rig.name() + "/offsets";
    String damaged =
        "{\"offsets\":[{\"partition\":{\"part\":\"i/0/0\"},\"offset\":{\"format\":2}}]}";
    assertThatThrownBy(() -> pipeline.connect().request("PATCH", offsets, damaged))
        .hasMessageContaining("reads only format");
    pipeline
        .connect()
        .update(
            config
                .with("columns", "tag")
                .with(
                    "search",
                    "[{\"query\":{\"term\":{\"n\":2}}},{\"query\":{\"term\":{\"n\":3}}}]"));
    docs.put("c", "{\"n\":3,\"tag\":\"u\"}").put("d", "{\"n\":4,\"tag\":\"v\"}");
    rig.resume();
    rig.awaitIds(List.of("a", "b", "b", "c"));

    rig.stop();
    pipeline.connect().request("DELETE", offsets, null);
    rig.resume();
    rig.awaitIds(List.of("a", "b", "b", "c", "b", "c"));
  }

  @Test
  void validationTriesTheSettingsOnTheCluster(Pipeline pipeline) {
    var docs = Docs.create(pipeline, "docs", 1).put("a", "{\"n\":1,\"note\":\"text\"}");
    var blind = new Docs(docs.http(), pipeline.index("blind"));
    blind.http().put("/" + blind.name(), "{\"mappings\":{\"_source\":{\"enabled\":false}}}");
    blind.put("a", "{}");
    ConnectorConfig config = new ReaderRig(pipeline).config(docs.name(), "follow");
    String[][] cases = {
      {"index", pipeline.index("none"), "no such index"},
      {"index", blind.name(), "_source"},
      {"search", "{\"query\":{\"mtch\":{}}}", "mtch"},
      {"search", "{\"query\":{\"term\":{\"n\":\"five\"}}}", "five"},
      {"cursor.field", "updated", "No document has"},
      {"cursor.field", "note", "keyword"},
    };

    assertThat(pipeline.connect().validate(config.with("cursor.field", "n"))).isEmpty();
    for (String[] each : cases) {
      Map<String, String> errors = pipeline.connect().validate(config.with(each[0], each[1]));
      assertThat(errors).containsOnlyKeys(each[0]);
      assertThat(errors.get(each[0])).contains(each[2]);
    }
  }

  /** The proxy adds the setting, by which Elasticsearch 9.2 shows that it hides them. */
  @Test
  void asksForVectorsWhereTheServerWouldHideThem(Pipeline pipeline) throws Exception {
    var docs = Docs.create(pipeline, "docs", 1).put("1", Docs.EXACT);
    var rig = new ReaderRig(pipeline);
    var searches = new ConcurrentLinkedQueue<String>();
    try (var proxy = new FaultProxy(pipeline.elasticsearch().url(), "/_se")) {
      proxy.inject(
          request -> {
            if (!request.path().contains("/_settings")) {
              searches.add(request.body());
              return request.forward();
            }
            JsonNode indices = request.target().get(request.path());
            indices
                .path(docs.name())
                .withObject("/defaults")
                .put("index.mapping.exclude_source_vectors", "false");
            return new Http.Reply(request.path(), 200, indices.toString());
          });
      pipeline.start(rig.config(docs.name(), "once").with("connection.url", proxy.url()));

      rig.awaitValues(Docs.EXACT);
    }
    assertThat(searches).anyMatch(body -> body.contains("\"_source\":{\"exclude_vectors\":false}"));
  }
}
