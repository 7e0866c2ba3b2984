package io.rowsync.bench.rig;

import static java.util.stream.Collectors.toMap;

import io.rowsync.stack.Broker;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;

/** The broker's topics. */
final class Topics implements AutoCloseable {
  private final Admin admin;
  private final String servers;

  Topics(Broker broker) {
    servers = broker.bootstrapServers();
    admin = Admin.create(Map.<String, Object>of("bootstrap.servers", servers));
  }

  boolean exist(List<String> topics) {
    return await(admin.listTopics().names()).containsAll(topics);
  }

  /** How many records have ever been written to the topics. */
  long records(List<String> topics) {
    Map<TopicPartition, OffsetSpec> ends =
        await(admin.describeTopics(topics).allTopicNames()).values().stream()
            .flatMap(
                topic ->
                    topic.partitions().stream()
                        .map(part -> new TopicPartition(topic.name(), part.partition())))
            .collect(toMap(partition -> partition, partition -> OffsetSpec.latest()));
    return await(admin.listOffsets(ends).all()).values().stream()
        .mapToLong(end -> end.offset())
        .sum();
  }

  Arrivals arrivals(String topic) {
    return new Arrivals(servers, topic);
  }

  void delete(List<String> topics) {
    await(admin.deleteTopics(topics).all());
  }

  private static <T> T await(KafkaFuture<T> future) {
    return future.toCompletionStage().toCompletableFuture().join();
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
  }
}
