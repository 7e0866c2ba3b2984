package io.rowsync.e2e.sink;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.rowsync.connect.ConnectorConfig;
import io.rowsync.connect.Json;
import io.rowsync.e2e.fixture.Cli;
import io.rowsync.e2e.fixture.Pipeline;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;

/** A sink to reindex. Its records carry no version, so only their order keeps the index right. */
final class ReindexRig {
  static final String SHORT_N = "{\"properties\":{\"n\":{\"type\":\"short\"}}}";

  private static final int DOCUMENTS = 50;

  private final Map<String, JsonNode> expected = new ConcurrentHashMap<>();
  private final Pipeline pipeline;

  final SinkRig sink;
  final Cli cli;

  ReindexRig(Pipeline pipeline, Path folder) throws Exception {
    this.pipeline = pipeline;
    sink = new SinkRig(pipeline);
    cli = new Cli(folder).env("ROWSYNC_CONNECT_URL", pipeline.worker().url());
    sink.createTopic(3);
    sink.send(IntStream.range(0, DOCUMENTS).mapToObj(n -> put("" + n, n)));
  }

  void start(ConnectorConfig config) {
    pipeline.start(config);
    sink.awaitCommitted(DOCUMENTS);
  }

  Cli.Result reindex(ConnectorConfig config, String... options) {
    return cli.run(
        Stream.concat(Stream.of("reindex", cli.write(config)), Stream.of(options))
            .toArray(String[]::new));
  }

  /** Each round leaves a document of its own, deletes an earlier one, and rewrites a hot one. */
  Repeater writeMeanwhile() {
    var producer = pipeline.topics().producer();
    return new Repeater(
        40,
        round -> {
          var records =
              List.of(put("new" + round, round), put("0", round), delete("new" + round / 3));
          records.stream()
              .map(producer::send)
              .toList()
              .forEach(sent -> assertThat(sent).succeedsWithin(Duration.ofMinutes(1)));
        },
        producer::close);
  }

  /** Waits until the name has every write, and the live sink is the only connector left. */
  void awaitSettled() {
    sink.awaitCommitted(pipeline.topics().written(sink.topic));
    sink.awaitDocuments(Json.write(expected));
    pipeline.await().untilAsserted(() -> assertThat(connectors()).containsExactly(sink.name()));
  }

  List<String> connectors() {
    return pipeline
        .connect()
        .request("GET", "/connectors", null)
        .valueStream()
        .map(JsonNode::asText)
        .filter(name -> name.startsWith(pipeline.name() + "-"))
        .toList();
  }

  /** The indices that a name or a pattern stands for. */
  List<String> indices(String name) {
    return sink.search
        .http()
        .get("/" + name + "/_settings")
        .propertyStream()
        .map(Map.Entry::getKey)
        .sorted()
        .toList();
  }

  String typeOfN() {
    return sink.search.mapping(sink.topic).at("/n/type").asText();
  }

  private ProducerRecord<byte[], byte[]> put(String id, int n) {
    String json = "{\"n\":" + n + "}";
    expected.put(id, Json.parse(json));
    return sink.record(id, 0, "n=l", json);
  }

  private ProducerRecord<byte[], byte[]> delete(String id) {
    expected.remove(id);
    return sink.tombstone(id, 0);
  }
}
