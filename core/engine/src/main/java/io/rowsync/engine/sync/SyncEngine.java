package io.rowsync.engine.sync;

import io.rowsync.engine.feed.Capture;
import io.rowsync.engine.ledger.Checkpointer;
import io.rowsync.engine.ledger.Epoch;
import io.rowsync.engine.ledger.LedgerStore;
import io.rowsync.engine.offsets.Progress;
import io.rowsync.engine.scheduler.Job;
import io.rowsync.engine.scheduler.RowLimit;
import io.rowsync.engine.scheduler.Scheduler;
import io.rowsync.engine.scheduler.TimeShare;
import io.rowsync.engine.sweep.SweepKind;
import io.rowsync.engine.topics.Topics;
import io.rowsync.time.Time;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** All of a task's work but its queries, done in short rounds on the task's thread. */
public final class SyncEngine implements AutoCloseable {
  /**
   * The database, as the engine sees it.
   *
   * @param scheduler runs every call to the others that asks the database
   */
  public record Source(
      Scheduler scheduler,
      Capture capture,
      SchemaWatch.Fingerprints fingerprints,
      ReplicaWatch.Server server) {}

  private static final int POLL_PERCENT = 2;

  private final LedgerStore store;
  private final Outputs outputs;
  private final Checkpointer checkpointer;
  private final TaskContext task;
  private final List<DefinitionSync> definitions = new ArrayList<>();
  private long nextRoundAt = Job.NOW;
  private long reportAt = Job.NOW;
  private boolean isInRound;

  /** The stored progress goes by each definition's label. */
  public SyncEngine(
      List<Definition> wanted,
      Map<String, Progress> stored,
      Source source,
      Topics topics,
      LedgerStore store,
      SyncSettings settings,
      Time time) {
    long highestVersion =
        stored.values().stream()
            .mapToLong(progress -> progress.epochs().highestVersion())
            .max()
            .orElse(0);
    Epoch epoch = new Epoch(time, settings.connectorName(), settings.database(), highestVersion);
    Map<SweepKind, TimeShare> sweepShares = new EnumMap<>(SweepKind.class);
    for (SweepKind kind : SweepKind.values()) {
      sweepShares.put(kind, new TimeShare(settings.sweep().timePercent(), kind.burst()));
    }
    this.store = store;
    this.outputs = new Outputs(wanted, topics, store, epoch, settings.hasTransforms());
    this.checkpointer = store.pinned(() -> new Checkpointer(store, outputs.tails()));
    this.task =
        new TaskContext(
            settings,
            time,
            epoch,
            source.scheduler(),
            source.capture(),
            new SchemaWatch(
                source.fingerprints(), definitions, !settings.isScheduled(), time.millis()),
            new TimeShare(POLL_PERCENT, Duration.ZERO),
            sweepShares,
            new RowLimit(settings.sweep().loadRowsPerSecond()),
            new ArrayList<>());
    for (Definition definition : wanted) {
      Output output = outputs.output(definition);
      Progress progress = stored.getOrDefault(definition.label(), Progress.NONE);
      DefinitionSync sync = new DefinitionSync(definition, output, progress, task);
      output.add(sync);
      definitions.add(sync);
    }
    Scheduler.Group shared = task.scheduler().newGroup();
    shared.add(task.schemas());
    shared.add(
        new ReplicaWatch(
            source.server(),
            definitions.stream().map(sync -> sync.metrics).toList(),
            !settings.isScheduled(),
            time));
    task.capture().jobs().forEach(shared::add);
  }

  public Map<Definition, DocumentMetrics> metrics() {
    return definitions.stream()
        .collect(Collectors.toMap(sync -> sync.definition, sync -> sync.metrics));
  }

  /** Does one round of work, and gives the records that it produced. It waits for nothing. */
  public List<SourceRecord> round() {
    return store.pinned(
        () -> {
          isInRound = true;
          outputs.takeOutcomes();
          checkpointer.saveIfDue(task.time().millis());
          long rest = outputs.read(this::topicsChanged);
          task.scheduler().finishSteps();
          long now = task.time().millis();
          nextRoundAt =
              Math.min(
                  now + Math.min(rest, Reporter.INTERVAL_MILLIS), task.scheduler().startSteps());
          if (now >= reportAt) {
            reportAt = now + Reporter.INTERVAL_MILLIS;
            definitions.forEach(DefinitionSync::report);
          }
          List<SourceRecord> records = new ArrayList<>(task.records());
          task.records().clear();
          isInRound = false;
          return records;
        });
  }

  /** How long the task can rest after a round, unless it is woken. */
  public long restMillis() {
    long now = task.time().millis();
    return Math.max(nextRoundAt, now) - now;
  }

  /** Takes Connect's word on a record. Any thread may call this. */
  public void recordDone(SourceRecord record, @Nullable RecordMetadata metadata) {
    outputs.recordDone(record, metadata);
  }

  private void topicsChanged() {
    definitions.forEach(DefinitionSync::advance);
    task.scheduler().reviewAll();
  }

  /** Leaves a checkpoint for the next task, unless a round has failed halfway. */
  public void saveAndClose() {
    close();
    if (!isInRound) {
      store.pinned(
          () -> {
            outputs.takeOutcomes();
            return true;
          });
      checkpointer.saveAndClose();
    }
  }

  /** Frees the temporary files of walks that are under way. */
  @Override
  public void close() {
    definitions.forEach(DefinitionSync::close);
  }
}
