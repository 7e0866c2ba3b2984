package io.rowsync.source.ledger;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.connect.errors.ConnectException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Creates the output topics, and makes sure that they can hold a ledger. */
public final class TopicAdmin implements AutoCloseable {
  /** The shape of new topics; -1 takes the broker's default. */
  public record Layout(int partitions, short replicationFactor) {}

  private static final Logger log = LoggerFactory.getLogger(TopicAdmin.class);
  private static final long KEEP_DELETES_MILLIS = Duration.ofDays(30).toMillis();

  /**
   * The index keeps an id's highest version, which a worker with a fast clock may have written
   * before the latest record. A task must get to read both before compaction drops the first.
   */
  private static final long KEEP_REPLACED_MILLIS = Duration.ofHours(1).toMillis();

  private static final int CALL_TIMEOUT_MILLIS = 10_000;
  private static final Map<String, String> TOPIC_CONFIG =
      Map.of(
          TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.CLEANUP_POLICY_COMPACT,
          TopicConfig.DELETE_RETENTION_MS_CONFIG, String.valueOf(KEEP_DELETES_MILLIS),
          TopicConfig.MIN_COMPACTION_LAG_MS_CONFIG, String.valueOf(KEEP_REPLACED_MILLIS),
          TopicConfig.MAX_MESSAGE_BYTES_CONFIG, String.valueOf(32 << 20));

  private final Admin admin;
  private final Layout layout;
  private final Map<String, String> checkedIds = new HashMap<>();

  public TopicAdmin(Map<String, Object> clientConfig, Layout layout) {
    Map<String, Object> config = new HashMap<>(clientConfig);
    // The client refuses a limit for the call that is below the one for each of its requests.
    config.putIfAbsent(
        AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG,
        config.getOrDefault(AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, CALL_TIMEOUT_MILLIS));
    config.putIfAbsent(
        AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG,
        config.get(AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG));
    this.admin = Admin.create(config);
    this.layout = layout;
  }

  /** Fails if Kafka cannot be reached or one of the topics exists and is unfit. Creates nothing. */
  public void check(Set<String> topics) {
    await(admin.describeCluster().clusterId());
    requireCompacted(describeExisting(topics).keySet());
  }

  /** Creates the topics that are missing and describes all of them. */
  Map<String, Topics.State> prepare(Set<String> topics) {
    Map<String, TopicDescription> existing = describeExisting(topics);
    if (existing.size() < topics.size()) {
      create(topics.stream().filter(topic -> !existing.containsKey(topic)).toList());
      existing.putAll(await(admin.describeTopics(topics).allTopicNames()));
    }
    checkNewIds(existing);
    Map<TopicPartition, OffsetSpec> request = new HashMap<>();
    existing.forEach(
        (topic, description) ->
            description
                .partitions()
                .forEach(
                    info ->
                        request.put(
                            new TopicPartition(topic, info.partition()), OffsetSpec.latest())));
    var ends = await(admin.listOffsets(request).all());
    Map<String, Topics.State> states = new HashMap<>();
    existing.forEach(
        (topic, description) ->
            states.put(
                topic,
                new Topics.State(
                    description.topicId().toString(),
                    IntStream.range(0, description.partitions().size())
                        .mapToObj(
                            i -> requireNonNull(ends.get(new TopicPartition(topic, i))).offset())
                        .toList())));
    return states;
  }

  private void checkNewIds(Map<String, TopicDescription> topics) {
    Map<String, String> newIds = new HashMap<>();
    topics.forEach((topic, description) -> newIds.put(topic, description.topicId().toString()));
    newIds.entrySet().removeAll(checkedIds.entrySet());
    // The worker's producer brings a deleted topic back with the broker's defaults.
    List<String> cameBack = newIds.keySet().stream().filter(checkedIds::containsKey).toList();
    notCompacted(cameBack).forEach(this::compact);
    requireCompacted(newIds.keySet().stream().filter(topic -> !cameBack.contains(topic)).toList());
    checkedIds.putAll(newIds);
  }

  private Map<String, TopicDescription> describeExisting(Set<String> topics) {
    Map<String, TopicDescription> existing = new HashMap<>();
    for (var topic : admin.describeTopics(topics).topicNameValues().entrySet()) {
      try {
        existing.put(topic.getKey(), await(topic.getValue()));
      } catch (UnknownTopicOrPartitionException missing) {
        log.debug("Topic {} does not exist", topic.getKey());
      }
    }
    return existing;
  }

  private void create(List<String> topics) {
    List<NewTopic> request =
        topics.stream()
            .map(
                topic ->
                    new NewTopic(topic, layout.partitions(), layout.replicationFactor())
                        .configs(TOPIC_CONFIG))
            .toList();
    for (KafkaFuture<Void> created : admin.createTopics(request).values().values()) {
      try {
        await(created);
      } catch (TopicExistsException createdMeanwhile) {
        // It is checked like any other existing topic.
      }
    }
  }

  private void compact(String topic) {
    List<AlterConfigOp> changes =
        TOPIC_CONFIG.entrySet().stream()
            .map(
                set ->
                    new AlterConfigOp(
                        new ConfigEntry(set.getKey(), set.getValue()), AlterConfigOp.OpType.SET))
            .toList();
    await(admin.incrementalAlterConfigs(Map.of(resource(topic), changes)).all());
  }

  private void requireCompacted(Collection<String> topics) {
    List<String> unfit = notCompacted(topics);
    if (!unfit.isEmpty()) {
      String topic = unfit.get(0);
      throw new ConnectException(
          "Topic "
              + topic
              + " drops old records, so deletes would be missed and a replay would be incomplete. Run:"
              + " kafka-configs.sh --alter --entity-type topics --entity-name "
              + topic
              + " --add-config cleanup.policy=compact,delete.retention.ms="
              + KEEP_DELETES_MILLIS
              + ",min.compaction.lag.ms="
              + KEEP_REPLACED_MILLIS);
    }
  }

  private List<String> notCompacted(Collection<String> topics) {
    List<String> unfit = new ArrayList<>();
    await(admin.describeConfigs(topics.stream().map(TopicAdmin::resource).toList()).all())
        .forEach(
            (topic, config) -> {
              if (!config
                  .get(TopicConfig.CLEANUP_POLICY_CONFIG)
                  .value()
                  .equals(TopicConfig.CLEANUP_POLICY_COMPACT)) {
                unfit.add(topic.name());
              } else if (Long.parseLong(config.get(TopicConfig.DELETE_RETENTION_MS_CONFIG).value())
                  < KEEP_DELETES_MILLIS) {
                log.warn(
                    "Topic {} keeps deletes for less than 30 days, and a sink that is stopped for longer misses them. Set its delete.retention.ms={}",
                    topic.name(),
                    KEEP_DELETES_MILLIS);
              }
            });
    return unfit;
  }

  private static ConfigResource resource(String topic) {
    return new ConfigResource(ConfigResource.Type.TOPIC, topic);
  }

  private static <T> T await(KafkaFuture<T> future) {
    try {
      return future.get();
    } catch (ExecutionException e) {
      throw e.getCause() instanceof KafkaException cause ? cause : new KafkaException(e.getCause());
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    }
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
  }
}
