package io.rowsync.source.ledger;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.Config;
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
import org.jspecify.annotations.Nullable;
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
  private final String servers;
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
    this.servers =
        String.valueOf(config.get(AdminClientConfig.BOOTSTRAP_SERVERS_CONFIG)).replace(" ", "");
  }

  /** Fails if Kafka cannot be reached or one of the topics exists and is unfit. Creates nothing. */
  public void check(Set<String> topics) {
    await(admin.describeCluster().clusterId());
    requireFit(describeExisting(topics).keySet());
  }

  /** Creates the topics that are missing and describes all. Only ledgers need certain settings. */
  Map<String, Topics.State> prepare(Set<String> topics, Set<String> ledgers) {
    Map<String, TopicDescription> existing = describeExisting(topics);
    if (existing.size() < topics.size()) {
      create(topics.stream().filter(topic -> !existing.containsKey(topic)).toList());
      existing.putAll(await(admin.describeTopics(topics).allTopicNames()));
    }
    checkNewIds(existing, ledgers);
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

  private void checkNewIds(Map<String, TopicDescription> topics, Set<String> ledgers) {
    Map<String, String> newIds = new HashMap<>();
    topics.forEach((topic, description) -> newIds.put(topic, description.topicId().toString()));
    newIds.keySet().retainAll(ledgers);
    newIds.entrySet().removeAll(checkedIds.entrySet());
    // The worker's producer brings a deleted topic back with the broker's defaults.
    List<String> cameBack = newIds.keySet().stream().filter(checkedIds::containsKey).toList();
    neededChanges(cameBack).keySet().forEach(this::compact);
    requireFit(newIds.keySet().stream().filter(topic -> !cameBack.contains(topic)).toList());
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

  private void requireFit(Collection<String> topics) {
    List<String> commands = new ArrayList<>();
    neededChanges(topics)
        .forEach(
            (topic, changes) ->
                commands.add(
                    "kafka-configs.sh --bootstrap-server %s --alter --entity-type topics --entity-name %s --add-config %s"
                        .formatted(servers, topic, String.join(",", changes))));
    if (!commands.isEmpty()) {
      throw new ConnectException(
          "A topic drops records too soon, so the index could miss deletes or keep an old version. Run: "
              + String.join("; ", commands));
    }
  }

  /** For each unfit topic, the settings that it lacks, as KEY=VALUE. */
  private Map<String, List<String>> neededChanges(Collection<String> topics) {
    Map<String, List<String>> needed = new TreeMap<>();
    await(admin.describeConfigs(topics.stream().map(TopicAdmin::resource).toList()).all())
        .forEach((topic, config) -> needed.put(topic.name(), neededChanges(config)));
    needed.values().removeIf(List::isEmpty);
    return needed;
  }

  private static List<String> neededChanges(Config config) {
    List<String> changes = new ArrayList<>();
    String policy = config.get(TopicConfig.CLEANUP_POLICY_CONFIG).value();
    if (!policy.equals(TopicConfig.CLEANUP_POLICY_COMPACT)) {
      changes.add(TopicConfig.CLEANUP_POLICY_CONFIG + "=" + TopicConfig.CLEANUP_POLICY_COMPACT);
    }
    if (isBelow(config.get(TopicConfig.DELETE_RETENTION_MS_CONFIG), KEEP_DELETES_MILLIS)) {
      changes.add(TopicConfig.DELETE_RETENTION_MS_CONFIG + "=" + KEEP_DELETES_MILLIS);
    }
    if (isBelow(config.get(TopicConfig.MIN_COMPACTION_LAG_MS_CONFIG), KEEP_REPLACED_MILLIS)) {
      changes.add(TopicConfig.MIN_COMPACTION_LAG_MS_CONFIG + "=" + KEEP_REPLACED_MILLIS);
    }
    return changes;
  }

  /** A setting that the broker does not have cannot be asked for. */
  private static boolean isBelow(@Nullable ConfigEntry setting, long least) {
    return setting != null && Long.parseLong(setting.value()) < least;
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
