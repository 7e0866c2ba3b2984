package io.rowsync.bench.rig;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** Reads the new records of a topic whose ids are numbers. */
public final class Arrivals implements AutoCloseable {
  private final KafkaConsumer<byte[], byte[]> consumer;

  Arrivals(String servers, String topic) {
    consumer =
        new KafkaConsumer<>(
            Map.<String, Object>of("bootstrap.servers", servers),
            new ByteArrayDeserializer(),
            new ByteArrayDeserializer());
    List<TopicPartition> partitions =
        consumer.partitionsFor(topic).stream()
            .map(info -> new TopicPartition(topic, info.partition()))
            .toList();
    consumer.assign(partitions);
    consumer.endOffsets(partitions).forEach(consumer::seek);
  }

  /** The documents by id that have come since the last call, or soon come. A delete is empty. */
  public Map<Long, String> next() {
    Map<Long, String> documents = new HashMap<>();
    for (var record : consumer.poll(Duration.ofSeconds(1))) {
      documents.put(
          Long.valueOf(new String(record.key(), UTF_8).replace("\"", "")),
          record.value() == null ? "" : new String(record.value(), UTF_8));
    }
    return documents;
  }

  @Override
  public void close() {
    consumer.close();
  }
}
