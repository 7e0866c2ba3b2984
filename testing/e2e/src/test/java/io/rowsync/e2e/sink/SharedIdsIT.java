package io.rowsync.e2e.sink;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.rowsync.connect.ConnectorConfig;
import io.rowsync.connect.Json;
import io.rowsync.e2e.fixture.Pipeline;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Ids that pass between rows: of several topics, or through the sink's own templates. */
class SharedIdsIT extends OnEachCluster {
  private static final List<String> TOPICS = List.of("a", "b", "c");

  @Test
  void eachIdShowsARowThatStillGivesIt(Pipeline pipeline) throws Exception {
    var rig = new SinkRig(pipeline);
    var random = new Random(7);
    Map<String, Map<String, String>> live = new TreeMap<>();
    List<ProducerRecord<byte[], byte[]>> records = new ArrayList<>();
    for (int version = 1; version <= 900; version++) {
      String id = "" + random.nextInt(150);
      String topic = TOPICS.get(random.nextInt(TOPICS.size()));
      Map<String, String> rows = live.computeIfAbsent(id, absent -> new LinkedHashMap<>());
      String json =
          rows.remove(topic) != null && random.nextInt(5) > 0 ? null : "{\"n\":" + version + "}";
      if (json != null) {
        rows.put(topic, json);
      }
      records.add(
          rig.inTopic(
              pipeline.topic(topic), rig.record(id, version, json == null ? null : "n=l", json)));
    }
    Map<String, JsonNode> expected = new TreeMap<>();
    live.forEach((id, rows) -> rows.values().forEach(json -> expected.put(id, Json.parse(json))));
    ConnectorConfig sink = rig.config().with("index", rig.topic).with("batch.size", "20");

    // The first topic fills the index alone for a while.
    rig.send(records.stream().limit(450));
    pipeline.start(sink.with("topics", pipeline.topic("a")));
    rig.awaitChecked(1);
    pipeline.start(
        sink.named(pipeline.name() + "-second")
            .with("tasks.max", "2")
            .with("topics", pipeline.topic("b") + "," + pipeline.topic("c")));
    rig.send(records.stream().skip(450));

    pipeline.awaitDocuments("docs", expected);
    rig.awaitMetric("ids-shared", live.values().stream().filter(rows -> rows.size() > 1).count());
    rig.search.deleteIndex(rig.topic);
    pipeline.awaitDocuments("docs", expected);
    assertThat(rig.search.http().get("/" + rig.topic + ".rowsync-*-side?expand_wildcards=all"))
        .hasSize(1);
  }

  @Test
  void aTopicThatTheSinkHasDroppedBringsNothingBack(Pipeline pipeline) {
    var rig = new SinkRig(pipeline);
    String successor = pipeline.topic("b");
    rig.send(
        rig.record("1", 20, "n=l", "{\"n\":1}"),
        rig.inTopic(successor, rig.record("1", 2, "n=l", "{\"n\":2}")));
    ConnectorConfig sink = rig.config().with("index", rig.topic);
    pipeline.start(sink.with("topics", rig.topic + "," + successor));
    rig.awaitMetric("ids-shared", 1);

    pipeline.connect().update(sink.with("topics", successor));
    rig.awaitDocuments("{\"1\":{\"n\":2}}");
    rig.send(rig.inTopic(successor, rig.tombstone("1", 30)));

    rig.awaitDocuments("{}");
  }

  @ParameterizedTest
  @ValueSource(strings = {"document.routing", "document.id"})
  void aDocumentFollowsTheFieldThatPlacesIt(String setting, Pipeline pipeline) {
    var rig = new SinkRig(pipeline);
    pipeline.start(
        rig.config().with(setting, "%{place}").with("index.settings", "{\"number_of_shards\":4}"));
    rig.send(
        IntStream.range(0, 20)
            .mapToObj(n -> rig.record("" + n, 1 + n, "place=s", "{\"place\":\"a" + n + "\"}")));
    rig.awaitCommitted(20);
    rig.stop();
    rig.resume();

    rig.send(
        IntStream.range(0, 20)
            .mapToObj(
                n ->
                    n < 5
                        ? rig.tombstone("" + n, 100 + n)
                        : rig.record("" + n, 100 + n, "place=s", "{\"place\":\"b" + n + "\"}")));

    rig.awaitCommitted(40);
    List<String> places = new ArrayList<>();
    rig.search.forEach(rig.topic, (id, document) -> places.add(document.path("place").asText()));
    assertThat(places)
        .containsExactlyInAnyOrderElementsOf(
            IntStream.range(5, 20).mapToObj(n -> "b" + n).toList());
  }
}
