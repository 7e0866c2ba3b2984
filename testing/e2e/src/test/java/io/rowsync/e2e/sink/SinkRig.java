package io.rowsync.e2e.sink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.rowsync.connect.ConnectClient;
import io.rowsync.connect.ConnectorConfig;
import io.rowsync.connect.Json;
import io.rowsync.e2e.fixture.Pipeline;
import io.rowsync.e2e.fixture.Project;
import io.rowsync.record.EntryHeader;
import io.rowsync.record.TypesHeader;
import io.rowsync.stack.SearchClient;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import javax.management.ObjectName;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.ProducerRecord;

/** A sink with no source: the test writes the records. */
final class SinkRig {
  final Pipeline pipeline;
  final String topic;
  final String url;
  final SearchClient search;

  SinkRig(Pipeline pipeline) {
    this.pipeline = pipeline;
    url = pipeline.elasticsearch().url();
    topic = pipeline.topic("docs");
    search = pipeline.search();
  }

  ConnectorConfig config() {
    return Project.example("sink.json")
        .named(name())
        .without("topics.regex")
        .with("topics", topic)
        .with("connection.url", url);
  }

  ConnectorConfig configWithDeadLetters() {
    return config()
        .with("errors.tolerance", "all")
        .with("errors.deadletterqueue.topic.name", pipeline.topic("dead"))
        .with("errors.deadletterqueue.topic.replication.factor", "1")
        .with("errors.deadletterqueue.context.headers.enable", "true");
  }

  String name() {
    return pipeline.name() + "-sink";
  }

  void createTopic(int partitions) throws Exception {
    try (var admin = pipeline.topics().admin()) {
      admin.createTopics(List.of(new NewTopic(topic, partitions, (short) 1))).all().get();
    }
  }

  /** A record as the source and DocumentConverter write it; a tombstone if there is no JSON. */
  ProducerRecord<byte[], byte[]> record(String id, long version, String types, String json) {
    return keyed(Json.write(id), version, types == null ? null : "rd1_" + types, json);
  }

  ProducerRecord<byte[], byte[]> tombstone(String id, long version) {
    return record(id, version, null, null);
  }

  ProducerRecord<byte[], byte[]> inPartition(int partition, ProducerRecord<byte[], byte[]> record) {
    return new ProducerRecord<>(topic, partition, record.key(), record.value(), record.headers());
  }

  ProducerRecord<byte[], byte[]> inTopic(String other, ProducerRecord<byte[], byte[]> record) {
    return new ProducerRecord<>(other, null, record.key(), record.value(), record.headers());
  }

  /** Version 0 leaves the entry header out. */
  ProducerRecord<byte[], byte[]> keyed(String key, long version, String typesHeader, String json) {
    var record = new ProducerRecord<>(topic, bytes(key), bytes(json));
    if (version > 0) {
      byte[] entry = ByteBuffer.allocate(9).putLong(version).array();
      record.headers().add(EntryHeader.NAME, bytes(EntryHeader.encode(entry)));
    }
    if (typesHeader != null) {
      record.headers().add(TypesHeader.NAME, bytes(typesHeader));
    }
    return record;
  }

  @SafeVarargs
  @SuppressWarnings("varargs")
  final void send(ProducerRecord<byte[], byte[]>... records) {
    send(Stream.of(records));
  }

  void send(Stream<ProducerRecord<byte[], byte[]>> records) {
    try (var producer = pipeline.topics().producer()) {
      records
          .map(producer::send)
          .toList()
          .forEach(sent -> assertThat(sent).succeedsWithin(Duration.ofMinutes(1)));
    }
  }

  void awaitDocuments(String documentsById) {
    JsonNode expected = Json.parse(documentsById);
    pipeline.await().untilAsserted(() -> assertThat(documents()).isEqualTo(expected));
  }

  JsonNode documents() {
    return Json.MAPPER.createObjectNode().setAll(search.documents(topic));
  }

  void awaitCount(long count) {
    pipeline.await().untilAsserted(() -> assertThat(search.count(topic)).isEqualTo(count));
  }

  Set<String> find(String query) {
    return search.search(topic, query).keySet();
  }

  /** The sum of the committed offsets. */
  long committed() {
    return pipeline
        .connect()
        .offsets(name())
        .valueStream()
        .mapToLong(partition -> partition.at("/offset/kafka_offset").asLong())
        .sum();
  }

  void awaitCommitted(long offsets) {
    pipeline.await().untilAsserted(() -> assertThat(committed()).isEqualTo(offsets));
  }

  String awaitFailure() {
    return await()
        .atMost(Duration.ofMinutes(2))
        .until(() -> pipeline.connect().failure(name()), Optional::isPresent)
        .orElseThrow();
  }

  /** The reason of each record in the dead-letter queue. */
  List<String> deadLetters() {
    return pipeline.topics().read(pipeline.topic("dead")).stream()
        .map(record -> record.headers().lastHeader("__connect.errors.exception.message"))
        .map(header -> new String(header.value(), UTF_8))
        .toList();
  }

  /** The sum over the tasks. */
  long metric(String attribute) throws Exception {
    try (var jmx = pipeline.worker().jmx()) {
      var server = jmx.getMBeanServerConnection();
      long sum = 0;
      for (var mbean :
          server.queryNames(
              new ObjectName("io.rowsync:type=sink,connector=" + name() + ",*"), null)) {
        sum += (Long) server.getAttribute(mbean, attribute);
      }
      return sum;
    }
  }

  void awaitMetric(String attribute, long value) {
    pipeline
        .await()
        .ignoreExceptions()
        .untilAsserted(() -> assertThat(metric(attribute)).isEqualTo(value));
  }

  /** Waits until the tasks have checked so many partitions against their indices. */
  void awaitChecked(int partitions) {
    pipeline
        .await()
        .ignoreExceptions()
        .until(
            () -> metric("partitions-assigned") == partitions && metric("partitions-behind") == 0);
  }

  void stop() {
    pipeline.connect().request("PUT", ConnectClient.path(name()) + "/stop", null);
    await()
        .atMost(Duration.ofMinutes(2))
        .until(() -> pipeline.connect().status(name()).path("tasks").isEmpty());
  }

  void resume() {
    pipeline.connect().request("PUT", ConnectClient.path(name()) + "/resume", null);
    pipeline.connect().awaitRunning(name());
  }

  private static byte[] bytes(String text) {
    return text == null ? null : text.getBytes(UTF_8);
  }
}
