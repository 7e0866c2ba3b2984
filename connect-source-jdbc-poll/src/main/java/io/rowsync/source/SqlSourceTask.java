package io.rowsync.source;

import static java.util.Objects.requireNonNull;

import io.rowsync.database.Database;
import io.rowsync.database.SqlErrors;
import io.rowsync.plugin.JmxMetrics;
import io.rowsync.plugin.Version;
import io.rowsync.source.config.SourceConfig;
import io.rowsync.source.ledger.KafkaTopics;
import io.rowsync.source.ledger.TopicAdmin;
import io.rowsync.source.ledger.Topics;
import io.rowsync.source.plan.Capture;
import io.rowsync.source.plan.Planners;
import io.rowsync.source.sync.Definition;
import io.rowsync.source.sync.Progress;
import io.rowsync.source.sync.SyncEngine;
import io.rowsync.source.sync.SyncSettings;
import io.rowsync.time.Time;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.source.SourceTask;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a share of the connector's tables and documents. */
public final class SqlSourceTask extends SourceTask {
  private static final Logger log = LoggerFactory.getLogger(SqlSourceTask.class);

  private final Deque<AutoCloseable> resources = new ArrayDeque<>();
  private final Semaphore wakeUps = new Semaphore(0);
  private volatile @Nullable SyncEngine engine;

  @Override
  public String version() {
    return Version.get();
  }

  @Override
  public void start(Map<String, String> properties) {
    SourceConfig config = new SourceConfig(properties);
    SyncSettings settings = config.sync();
    Database database = own(new Database(config.connection()));
    Capture capture = own(Capture.open(database, config, Time.SYSTEM, wakeUps::release));
    Planners planners = own(new Planners(database, config, capture));
    List<Definition> definitions =
        Assignment.fromTaskConfig(properties).definitions(planners, config);
    Set<String> ledgers = definitions.stream().map(Definition::topic).collect(Collectors.toSet());
    SyncSettings.Heartbeat heartbeat = settings.heartbeat();
    TopicAdmin admin = own(new TopicAdmin(config.kafkaClient(), config.topicLayout()));
    Topics topics =
        own(
            new KafkaTopics(
                admin,
                config.kafkaClient(),
                ledgers,
                heartbeat == null ? null : heartbeat.topic()));
    SyncEngine started =
        new SyncEngine(
            definitions,
            storedProgress(definitions),
            topics,
            own(config.openLedgerStore()),
            settings,
            Time.SYSTEM);
    started
        .metrics()
        .forEach(
            (document, metrics) ->
                metrics.publish(
                    own(
                        new JmxMetrics(
                            "source",
                            Map.of("connector", config.connectorName(), "document", document)))));
    engine = started;
  }

  @Override
  public List<SourceRecord> poll() throws InterruptedException {
    SyncEngine running = requireNonNull(engine);
    List<SourceRecord> records = running.round();
    if (records.isEmpty()) {
      boolean unused = wakeUps.tryAcquire(running.restMillis(), TimeUnit.MILLISECONDS);
    }
    wakeUps.drainPermits();
    return records;
  }

  @Override
  public void commitRecord(SourceRecord record, @Nullable RecordMetadata metadata) {
    requireNonNull(engine).recordDone(record, metadata);
  }

  @Override
  public void stop() {
    while (!resources.isEmpty()) {
      try {
        resources.pop().close();
      } catch (Exception e) {
        log.warn("Closing failed: {}", SqlErrors.describe(e));
      }
    }
  }

  private Map<String, Progress> storedProgress(List<Definition> definitions) {
    var offsets =
        context
            .offsetStorageReader()
            .offsets(
                definitions.stream()
                    .map(definition -> Progress.partition(definition.name()))
                    .toList());
    return definitions.stream()
        .map(Definition::name)
        .collect(
            Collectors.toMap(
                name -> name, name -> Progress.parse(offsets.get(Progress.partition(name)))));
  }

  private <T extends AutoCloseable> T own(T resource) {
    resources.push(resource);
    return resource;
  }
}
