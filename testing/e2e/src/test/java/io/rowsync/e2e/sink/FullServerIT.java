package io.rowsync.e2e.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.rowsync.connect.ConnectorConfig;
import io.rowsync.connect.Json;
import io.rowsync.e2e.fixture.Pipeline;
import io.rowsync.e2e.fixture.Shared;
import io.rowsync.stack.Elasticsearch;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What only OpenSearch can show, because the stack's Elasticsearch has no optional modules. */
class FullServerIT {
  private SinkRig rig;

  @BeforeEach
  void useOpenSearch(Pipeline pipeline) {
    pipeline.use(Shared.elasticsearch(Elasticsearch.OPENSEARCH));
    rig = new SinkRig(pipeline);
  }

  @Test
  void unsignedNumbersAndShapesAreSearchedExactly(Pipeline pipeline) {
    String row = "{\"u\":%s,\"g\":{\"type\":\"LineString\",\"coordinates\":[[0,%d],[2,%<d]]}}";
    rig.send(
        rig.record("max", 1, "u=u;g=g", row.formatted("18446744073709551615", 1)),
        rig.record("less", 1, "u=u;g=g", row.formatted("18446744073709551614", 9)));

    pipeline.start(rig.config());

    rig.awaitCount(2);
    JsonNode mapping = rig.search.mapping(rig.topic);
    assertThat(mapping.at("/u/type").asText()).isEqualTo("unsigned_long");
    assertThat(mapping.at("/g/type").asText()).isEqualTo("geo_shape");
    assertThat(rig.find("{\"term\":{\"u\":\"18446744073709551614\"}}")).containsExactly("less");
    assertThat(
            rig.find(
                """
                {"geo_shape":{"g":{"shape":{"type":"envelope","coordinates":[[1,2],[3,0]]}}}}"""))
        .containsExactly("max");
  }

  @Test
  void aPipelineChangesDocumentsAndOneThatItFailsIsADeadLetter(Pipeline pipeline) {
    rig.search
        .http()
        .put(
            "/_ingest/pipeline/" + rig.name(),
            """
            {"processors":[{"fail":{"if":"ctx.name == 'bad'","message":"no bad names"}},
                           {"uppercase":{"field":"name"}}]}""");
    rig.send(
        rig.record("1", 5, "name=s", "{\"name\":\"kettle\"}"),
        rig.record("2", 5, "name=s", "{\"name\":\"bad\"}"),
        rig.record("3", 5, "name=s", "{\"name\":\"lamp\"}"));
    pipeline.start(rig.configWithDeadLetters().with("ingest.pipeline", rig.name()));
    rig.awaitCommitted(3);

    rig.send(rig.record("1", 4, "name=s", "{\"name\":\"older\"}"), rig.tombstone("3", 6));

    rig.awaitCommitted(5);
    rig.awaitDocuments("{\"1\":{\"name\":\"KETTLE\"}}");
    assertThat(rig.deadLetters()).singleElement().asString().contains("id '2'", "no bad names");
  }

  @Test
  void aDataStreamGetsEachRecordOnceThroughARetryAndARollover(Pipeline pipeline) throws Exception {
    String stream = "logs-shop-" + rig.topic;
    allowStream(stream);
    rig.send(
        rig.record("1", 1, "at=T", "{\"at\":\"2025-01-01T00:00:00Z\"}"),
        rig.record("1", 2, "made=l", "{\"at\":null,\"made\":1735776000000}"),
        rig.tombstone("1", 3),
        rig.record("2", 4, "n=l", "{\"n\":1}"));
    try (var proxy = new FaultProxy(rig.url)) {
      var first = new AtomicBoolean(true);
      // The first answer is lost after the write has been made.
      proxy.inject(
          bulk -> {
            var reply = bulk.forward();
            return first.getAndSet(false) ? bulk.refuse(504) : reply;
          });
      pipeline.start(
          rig.configWithDeadLetters()
              .with("connection.url", proxy.url())
              .with("data.stream.type", "LOGS")
              .with("data.stream.dataset", "shop")
              .with("data.stream.timestamp.field", "at,made"));
      rig.awaitCommitted(4);

      rig.search.http().post("/" + stream + "/_rollover", null);
      rig.send(rig.keyed(null, 0, null, "{\"at\":\"2025-01-03T00:00:00Z\"}"));
      rig.awaitCommitted(5);
    }

    assertThat(rig.search.documents(stream).values())
        .extracting(document -> document.path("@timestamp").asText())
        .containsExactlyInAnyOrder("2025-01-01T00:00:00Z", "1735776000000", "2025-01-03T00:00:00Z");
    assertThat(rig.deadLetters()).singleElement().asString().contains("offset 3", "at or made");
  }

  @Test
  void aDataStreamNeedsATemplateAndTakesKafkasTime(Pipeline pipeline) {
    String stream = "events-" + rig.topic;
    rig.send(rig.keyed(null, 0, null, "{\"n\":1.50}"));
    ConnectorConfig config = rig.config().with("write.method", "append").with("index", stream);
    pipeline.post(config);
    assertThat(rig.awaitFailure()).contains("data stream '" + stream + "'", "index template");

    allowStream(stream);
    pipeline.connect().restartTasks(rig.name());
    await().atMost(Duration.ofMinutes(2)).until(() -> rig.committed() == 1);

    long time = pipeline.topics().read(rig.topic).get(0).timestamp();
    assertThat(rig.search.documents(stream).values())
        .containsExactly(Json.parse("{\"n\":1.50,\"@timestamp\":" + time + "}"));
  }

  private void allowStream(String name) {
    rig.search
        .http()
        .put(
            "/_index_template/" + name,
            "{\"index_patterns\":[\"%s\"],\"data_stream\":{}}".formatted(name));
  }
}
