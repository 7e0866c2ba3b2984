package io.rowsync.source.sync;

import static java.util.Objects.requireNonNull;

import io.rowsync.source.ledger.Entry;
import io.rowsync.source.ledger.LedgerStore;
import io.rowsync.source.ledger.Run;
import io.rowsync.source.ledger.Topics;
import io.rowsync.source.ledger.TransformErrors;
import io.rowsync.source.sweep.Lane;
import io.rowsync.time.Time;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** All of a task's work, done in short rounds on the task's thread. */
public final class SyncEngine {
  private static final long READING_PAUSE_MILLIS = 2;
  private static final long LONGEST_PAUSE_MILLIS = 100;

  /** What Connect did with a record; no metadata means that it was not sent. */
  private record Outcome(Output output, Entry entry, @Nullable RecordMetadata metadata) {}

  private final Topics topics;
  private final LedgerStore store;
  private final Time time;
  private final Map<String, Output> outputs = new HashMap<>();
  private final List<DocumentSync> documents = new ArrayList<>();
  private final List<Sweeper> sweepers = new ArrayList<>();
  private final Queue<Outcome> outcomes = new ConcurrentLinkedQueue<>();
  private volatile boolean lostHeartbeat;
  private int nextDocument;
  private boolean sweepWasPutOff;
  private long restMillis;
  private long reportAt = Long.MIN_VALUE;

  public SyncEngine(
      List<Definition> definitions,
      Map<String, Progress> stored,
      Topics topics,
      LedgerStore store,
      SyncSettings settings,
      Time time) {
    this.topics = topics;
    this.store = store;
    this.time = time;
    long highestVersion =
        stored.values().stream()
            .mapToLong(progress -> progress.runs().highestVersion())
            .max()
            .orElse(0);
    Run run = new Run(time, settings.connectorName(), settings.database(), highestVersion);
    Map<String, List<String>> namesByTopic =
        definitions.stream()
            .collect(
                Collectors.groupingBy(
                    Definition::topic, Collectors.mapping(Definition::name, Collectors.toList())));
    namesByTopic.forEach(
        (topic, names) ->
            outputs.put(topic, new Output(topic, names, store, run, settings.hasTransforms())));
    for (Definition definition : definitions) {
      Output output = output(definition.topic());
      Progress progress = stored.getOrDefault(definition.name(), Progress.NONE);
      DocumentSync document = new DocumentSync(definition, output, run, progress, settings, time);
      output.add(document);
      documents.add(document);
    }
    for (Lane lane : Lane.values()) {
      sweepers.add(new Sweeper(lane, documents, time, settings.sweep().timePercent()));
    }
  }

  public Map<String, DocumentMetrics> metrics() {
    return documents.stream().collect(Collectors.toMap(DocumentSync::name, DocumentSync::metrics));
  }

  /** Does one round of work, and gives the records that it produced. */
  public List<SourceRecord> round() {
    return store.pinned(
        () -> {
          restMillis = LONGEST_PAUSE_MILLIS;
          List<SourceRecord> records = new ArrayList<>();
          takeOutcomes();
          readTopics();
          stepDocuments(records);
          sweep(records);
          report(records);
          return records;
        });
  }

  /** How long the task can rest after a round that gave no records. */
  public long restMillis() {
    long now = time.millis();
    long until = now + restMillis;
    for (DocumentSync document : documents) {
      until = Math.min(until, Math.max(now, document.dueAt()));
    }
    return until - now;
  }

  /** Takes Connect's word on a record. Any thread may call this. */
  public void recordDone(SourceRecord record, @Nullable RecordMetadata metadata) {
    if (record instanceof EntryRecord ours) {
      outcomes.add(new Outcome(ours.output, ours.entry, metadata));
    } else if (metadata == null) {
      lostHeartbeat = true;
    }
  }

  private void takeOutcomes() {
    if (lostHeartbeat) {
      throw TransformErrors.lostHeartbeat();
    }
    for (Outcome outcome = outcomes.poll(); outcome != null; outcome = outcomes.poll()) {
      Output output = outcome.output();
      RecordMetadata metadata = outcome.metadata();
      if (metadata == null) {
        if (outcome.entry().isDelete()) {
          throw TransformErrors.lostTombstone(output.topic());
        }
        output.ledger().withdraw(outcome.entry());
      } else if (!metadata.topic().equals(output.topic())) {
        throw TransformErrors.changedTopic(output.topic(), metadata.topic());
      } else if (metadata.hasOffset()) {
        long version = outcome.entry().version();
        output.tail().acknowledge(metadata.partition(), metadata.offset(), version);
        output.written().acknowledge(metadata.partition(), metadata.offset());
      }
    }
  }

  private void readTopics() {
    topics.newStates().entrySet().stream()
        .filter(state -> outputs.containsKey(state.getKey()))
        .forEach(state -> output(state.getKey()).report(state.getValue()));
    Map<TopicPartition, Long> unread = new HashMap<>();
    for (Output output : outputs.values()) {
      output.tail().addUnread(unread);
      if (output.tail().topicId() == null) {
        restMillis = Math.min(restMillis, 5 * READING_PAUSE_MILLIS);
      }
    }
    if (unread.isEmpty()) {
      return;
    }
    Topics.Fetched fetched = topics.read(unread);
    restMillis = fetched.positions().equals(unread) ? READING_PAUSE_MILLIS : 0;
    fetched.records().forEach(record -> output(record.topic()).tail().take(record));
    fetched
        .positions()
        .forEach(
            (partition, position) ->
                output(partition.topic()).tail().advanceTo(partition.partition(), position));
  }

  /** Stops at the first definition with records, which bounds a round's memory and delay. */
  private void stepDocuments(List<SourceRecord> records) {
    long start = time.millis();
    for (int i = 0; i < documents.size() && records.isEmpty(); i++) {
      DocumentSync document = documents.get(nextDocument);
      nextDocument = (nextDocument + 1) % documents.size();
      if (start >= document.dueAt()) {
        long now = time.millis();
        if (now - start > LONGEST_PAUSE_MILLIS) {
          // Connect can stop the task only between rounds, and each call may wait for a timeout.
          nextDocument = Math.floorMod(nextDocument - 1, documents.size());
          return;
        }
        document.step(now);
        document.drainTo(records);
      }
    }
  }

  /** A live change does not wait for the sweep, unless the sweep gave way last round too. */
  private void sweep(List<SourceRecord> records) {
    sweepWasPutOff = !records.isEmpty() && !sweepWasPutOff;
    if (!sweepWasPutOff) {
      for (Sweeper sweeper : sweepers) {
        if (sweeper.takeTurn(records)) {
          restMillis = 0;
        }
      }
    }
  }

  private void report(List<SourceRecord> records) {
    if (time.millis() >= reportAt) {
      reportAt = time.millis() + Reporter.INTERVAL_MILLIS;
      documents.forEach(document -> document.report(records));
    }
  }

  private Output output(String topic) {
    return requireNonNull(outputs.get(topic));
  }
}
