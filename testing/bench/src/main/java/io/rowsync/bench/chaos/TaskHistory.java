package io.rowsync.bench.chaos;

import com.fasterxml.jackson.databind.JsonNode;
import io.rowsync.connect.Json;
import io.rowsync.connect.ServerException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;

/**
 * Follows Connect's status topic. The REST interface shows only the latest state, and the next
 * rebalance would start a failed task again before anyone had seen it.
 */
final class TaskHistory implements AutoCloseable {
  private static final TopicPartition STATUSES = new TopicPartition(Cluster.STATUS_TOPIC, 0);
  private static final Duration LIMIT = Duration.ofMinutes(5);

  private final Cluster cluster;
  private final List<String> connectors;
  private final KafkaConsumer<String, String> consumer;
  private final Map<String, String> workersByTask = new HashMap<>();
  private int starts;
  private int zombies;

  /** Follows these connectors from now on. */
  TaskHistory(Cluster cluster, List<String> connectors) {
    this.connectors = connectors;
    this.cluster = cluster;
    consumer =
        new KafkaConsumer<>(
            Map.of("bootstrap.servers", cluster.broker.bootstrapServers()),
            new StringDeserializer(),
            new StringDeserializer());
    consumer.assign(List.of(STATUSES));
    consumer.seek(STATUSES, end());
  }

  int starts() {
    return starts;
  }

  /** Tasks that started on one worker while their earlier selves were frozen on the other. */
  int zombies() {
    return zombies;
  }

  /** Reads what is new, and throws if a connector or a task has failed. */
  void requireNoFailure() {
    long end = end();
    while (consumer.position(STATUSES, LIMIT) < end) {
      consumer.poll(Duration.ofMillis(100)).forEach(this::take);
    }
  }

  private void take(ConsumerRecord<String, String> record) {
    if (record.value() == null || connectors.stream().noneMatch(record.key()::contains)) {
      return;
    }
    JsonNode status = Json.parse(record.value());
    String state = status.path("state").asText();
    if (state.equals("FAILED")) {
      throw new ServerException(
          record.key().replaceFirst("status-", "") + " failed: " + status.path("trace").asText());
    }
    String earlierWorker = workersByTask.remove(record.key());
    if (state.equals("RUNNING") && record.key().startsWith("status-task-")) {
      starts++;
      workersByTask.put(record.key(), status.path("worker_id").asText());
      if (earlierWorker != null
          && cluster.wasFrozen(earlierWorker, Instant.ofEpochMilli(record.timestamp()))) {
        zombies++;
      }
    }
  }

  private long end() {
    return consumer.endOffsets(List.of(STATUSES), LIMIT).values().iterator().next();
  }

  @Override
  public void close() {
    consumer.close();
  }
}
