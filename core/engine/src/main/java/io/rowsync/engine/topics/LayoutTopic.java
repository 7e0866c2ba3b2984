package io.rowsync.engine.topics;

import static io.rowsync.plugin.KafkaCalls.await;
import static java.util.Objects.requireNonNull;

import io.rowsync.record.HeartbeatRecord;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/**
 * Keeps the layouts of split topics. Each record has a key of its own, so compaction drops none,
 * and all readers agree on which came first.
 */
public final class LayoutTopic implements AutoCloseable {
  public static final String NAME = "__rowsync-layouts";

  private static final Duration CALL_TIMEOUT = Duration.ofSeconds(10);

  private final Map<String, Object> clientConfig;
  private final TopicAdmin admin;

  public LayoutTopic(Map<String, Object> clientConfig, short replicationFactor) {
    this.clientConfig = clientConfig;
    this.admin = new TopicAdmin(clientConfig, new TopicAdmin.Shape(1, replicationFactor));
  }

  /** The values, oldest first. */
  public List<String> read() {
    return admin.describe(Set.of(NAME)).isEmpty()
        ? List.of()
        : read(new TopicPartition(NAME, 0), Integer.MAX_VALUE).stream()
            .map(ConsumerRecord::value)
            .filter(Objects::nonNull)
            .toList();
  }

  public void add(String key, String value) {
    admin.prepareNow(Set.of(NAME));
    Map<String, Object> config = new HashMap<>(clientConfig);
    config.remove(ProducerConfig.TRANSACTIONAL_ID_CONFIG);
    config.put(ProducerConfig.ACKS_CONFIG, "all");
    var record = new ProducerRecord<>(NAME, 0, key, value);
    // A sink whose topics.regex matches this topic passes over such records.
    HeartbeatRecord.mark(record.headers());
    try (var producer =
        new KafkaProducer<>(config, new StringSerializer(), new StringSerializer())) {
      await(producer.send(record));
    }
  }

  /** The headers of some record of another topic, by which it may name its layout. */
  public Optional<Headers> anyHeaders(String topic, Topics.State state) {
    return IntStream.range(0, state.ends().size())
        .filter(partition -> state.ends().get(partition) > 0)
        .mapToObj(partition -> read(new TopicPartition(topic, partition), 1))
        .filter(records -> !records.isEmpty())
        .map(records -> records.get(0).headers())
        .findFirst();
  }

  private List<ConsumerRecord<String, String>> read(TopicPartition partition, int enough) {
    Map<String, Object> config = KafkaTopics.consumerConfig(clientConfig);
    config.put(ConsumerConfig.FETCH_MIN_BYTES_CONFIG, 1);
    try (var consumer =
        new KafkaConsumer<>(config, new StringDeserializer(), new StringDeserializer())) {
      consumer.assign(List.of(partition));
      long end =
          requireNonNull(consumer.endOffsets(List.of(partition), CALL_TIMEOUT).get(partition));
      List<ConsumerRecord<String, String>> records = new ArrayList<>();
      for (long at = consumer.position(partition, CALL_TIMEOUT);
          at < end && records.size() < enough; ) {
        consumer.poll(CALL_TIMEOUT).forEach(records::add);
        long next = consumer.position(partition, CALL_TIMEOUT);
        if (next == at) {
          throw new TimeoutException("No records came from " + partition);
        }
        at = next;
      }
      return records;
    }
  }

  @Override
  public void close() {
    admin.close();
  }
}
