package io.rowsync.cli.remove;

import static io.rowsync.plugin.KafkaCalls.await;

import io.rowsync.cli.connect.ConsumerGroups;
import io.rowsync.cli.terminal.Failure;
import io.rowsync.record.EntryHeader;
import io.rowsync.source.inspect.LayoutRecords;
import io.rowsync.source.inspect.SourceSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** The Kafka cluster of a source, reached from this machine. */
final class KafkaSide implements AutoCloseable {
  private static final Duration TIMEOUT = Duration.ofSeconds(15);

  /** Who has written a topic's first records. */
  enum Writer {
    NOBODY,
    OURS,
    OTHER
  }

  private final Map<String, Object> config = new HashMap<>();
  private final Admin admin;

  KafkaSide(Map<String, String> client) {
    config.put("default.api.timeout.ms", (int) TIMEOUT.toMillis());
    config.put("request.timeout.ms", (int) TIMEOUT.toMillis());
    config.putAll(client);
    try {
      admin = Admin.create(config);
    } catch (KafkaException e) {
      throw unreachable(e);
    }
  }

  Set<String> topics() {
    try {
      return await(admin.listTopics().names());
    } catch (KafkaException e) {
      throw unreachable(e);
    }
  }

  private Failure unreachable(KafkaException cause) {
    return Failure.of(
        "Nothing was removed. Give --kafka HOST:PORT or --keep-topics, since Kafka at %s cannot be used from here"
            .formatted(config.get("bootstrap.servers")),
        cause);
  }

  Writer writerOf(String topic, Collection<String> sources) {
    try {
      List<ConsumerRecord<String, byte[]>> first = read(topic, 1);
      if (first.isEmpty()) {
        return Writer.NOBODY;
      }
      return first.stream().allMatch(record -> isOf(sources, record)) ? Writer.OURS : Writer.OTHER;
    } catch (TopicAuthorizationException notOurs) {
      return Writer.OTHER;
    }
  }

  /** The keys of the layouts that are stored for any topic. */
  Set<String> layouts() {
    Set<String> keys = new HashSet<>();
    if (topics().contains(LayoutRecords.TOPIC)) {
      for (ConsumerRecord<String, byte[]> record : read(LayoutRecords.TOPIC, Integer.MAX_VALUE)) {
        if (record.value() == null) {
          keys.remove(record.key());
        } else {
          keys.add(String.valueOf(record.key()));
        }
      }
    }
    return keys;
  }

  void deleteLayouts(List<String> keys) {
    Map<String, Object> writing = new HashMap<>(config);
    writing.remove("transactional.id");
    try (var producer =
        new KafkaProducer<>(writing, new StringSerializer(), new StringSerializer())) {
      keys.forEach(key -> await(producer.send(LayoutRecords.deletion(key))));
    }
  }

  /** From the start, in whole batches, until there are enough. */
  private List<ConsumerRecord<String, byte[]>> read(String topic, int enough) {
    Map<String, Object> reading = new HashMap<>(config);
    reading.remove("group.id");
    reading.put("allow.auto.create.topics", "false");
    reading.put("auto.offset.reset", "earliest");
    // Closing waits for the fetch that is under way.
    reading.put("fetch.max.wait.ms", "10");
    try (var consumer =
        new KafkaConsumer<>(reading, new StringDeserializer(), new ByteArrayDeserializer())) {
      List<TopicPartition> partitions =
          consumer.partitionsFor(topic).stream()
              .map(info -> new TopicPartition(topic, info.partition()))
              .toList();
      consumer.assign(partitions);
      Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
      List<ConsumerRecord<String, byte[]>> records = new ArrayList<>();
      long deadline = System.nanoTime() + TIMEOUT.toNanos();
      while (records.size() < enough
          && ends.entrySet().stream()
              .anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
        if (System.nanoTime() - deadline > 0) {
          throw Failure.of("Nothing was removed. Kafka gives no record of " + topic + ".");
        }
        consumer.poll(Duration.ofMillis(100)).forEach(records::add);
      }
      return records;
    }
  }

  private static boolean isOf(Collection<String> sources, ConsumerRecord<?, ?> record) {
    Header entry = record.headers().lastHeader(EntryHeader.NAME);
    return entry != null
        && sources.stream().anyMatch(source -> SourceSettings.hasWritten(source, entry.value()));
  }

  /** The topics for which each consumer group has offsets. */
  Map<String, Set<String>> topicsByGroup() {
    Map<String, Set<String>> topics = new TreeMap<>();
    try {
      ConsumerGroups.offsets(admin)
          .forEach(
              (group, offsets) ->
                  topics.put(
                      group,
                      offsets.keySet().stream()
                          .map(TopicPartition::topic)
                          .collect(Collectors.toSet())));
    } catch (ExecutionException e) {
      throw unreachable(new KafkaException(e.getCause()));
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    }
    return topics;
  }

  void deleteTopic(String topic) {
    try {
      await(admin.deleteTopics(List.of(topic)).all());
    } catch (UnknownTopicOrPartitionException gone) {
      // That is all that was wanted.
    } catch (KafkaException e) {
      throw Failure.of("Cannot delete the topic " + topic + ". Go on with --keep-topics", e);
    }
  }

  void deleteGroup(String group) {
    try {
      await(admin.deleteConsumerGroups(List.of(group)).all());
    } catch (GroupIdNotFoundException gone) {
      // That is all that was wanted.
    } catch (KafkaException e) {
      throw Failure.of("Cannot delete the group " + group, e);
    }
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
  }
}
