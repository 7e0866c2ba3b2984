package io.rowsync.e2e.reader;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.rowsync.connect.ConnectorConfig;
import io.rowsync.connect.Json;
import io.rowsync.e2e.fixture.Pipeline;
import io.rowsync.e2e.fixture.Project;
import java.util.List;
import javax.management.ObjectName;

/** The example reader, pointed at a test's index. */
record ReaderRig(Pipeline pipeline) {
  String name() {
    return pipeline.name() + "-reader";
  }

  String topic() {
    return pipeline.topic("read");
  }

  ConnectorConfig example(String index) {
    return Project.example("reader.json")
        .named(name())
        .with("connection.url", pipeline.elasticsearch().url())
        .with("index", index)
        .with("topic", topic());
  }

  /** Every document whole, in small pages. */
  ConnectorConfig config(String index, String mode) {
    return example(index)
        .without("search", "columns")
        .with("mode", mode)
        .with("poll.interval.ms", "200")
        .with("batch.size", "40");
  }

  /** The id of each record. */
  List<String> ids() {
    return pipeline.topics().read(topic()).stream()
        .map(record -> Json.parse(new String(record.key(), UTF_8)).asText())
        .toList();
  }

  List<String> values() {
    return pipeline.topics().read(topic()).stream()
        .map(record -> new String(record.value(), UTF_8))
        .toList();
  }

  /** Each id must be there as often as it is listed. */
  void awaitIds(List<String> expected) {
    List<String> sorted = expected.stream().sorted().toList();
    pipeline
        .await()
        .untilAsserted(() -> assertThat(ids().stream().sorted().toList()).isEqualTo(sorted));
  }

  void awaitValues(String... expected) {
    pipeline.await().untilAsserted(() -> assertThat(values()).containsExactlyInAnyOrder(expected));
  }

  List<JsonNode> offsets() {
    return pipeline.connect().offsets(name()).findValues("offset");
  }

  /** Returns when the tasks have stopped. */
  void stop() {
    pipeline.connect().request("PUT", "/connectors/" + name() + "/stop", null);
    pipeline
        .await()
        .until(
            () -> {
              JsonNode status = pipeline.connect().status(name());
              return status.at("/connector/state").asText().equals("STOPPED")
                  && status.path("tasks").isEmpty();
            });
  }

  void resume() {
    pipeline.connect().request("PUT", "/connectors/" + name() + "/resume", null);
  }

  long metric(String attribute) throws Exception {
    try (var jmx = pipeline.worker().jmx()) {
      var mbean = new ObjectName("io.rowsync:type=reader,connector=" + name() + ",task=0");
      return (Long) jmx.getMBeanServerConnection().getAttribute(mbean, attribute);
    }
  }
}
