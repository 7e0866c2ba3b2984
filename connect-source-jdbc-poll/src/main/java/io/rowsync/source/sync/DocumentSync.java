package io.rowsync.source.sync;

import static java.util.Objects.requireNonNull;

import io.rowsync.database.MissingKeyException;
import io.rowsync.database.SchemaChangedException;
import io.rowsync.database.SetupException;
import io.rowsync.database.SqlErrors;
import io.rowsync.documents.build.DocumentBuilder;
import io.rowsync.source.feed.ChangeFeed;
import io.rowsync.source.feed.DirtyKeys;
import io.rowsync.source.feed.DirtyKeys.Unnamed;
import io.rowsync.source.ledger.Run;
import io.rowsync.source.ledger.Runs;
import io.rowsync.source.sweep.Lane;
import io.rowsync.time.Time;
import java.sql.SQLException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the topic equal to one definition, a bounded step at a time. Everything runs on the task's
 * thread, so for any key an older snapshot is never sent after a newer one.
 */
final class DocumentSync {
  private static final Logger log = LoggerFactory.getLogger(DocumentSync.class);

  /** Work that the database may fail. */
  private interface Step {
    void run(Sender sender) throws SQLException;
  }

  private final Definition definition;
  private final Output output;
  private final Run run;
  private final SyncSettings settings;
  private final Time time;
  private final Runs storedRuns;
  private final Outbox outbox;
  private final DocumentMetrics metrics;
  private final Reporter reporter;
  private final Walks walks;
  private final DirtyKeys dirty = new DirtyKeys();
  private final Trouble following;
  private final Trouble loading;
  private final Map<Lane, Trouble> sweeping = new EnumMap<>(Lane.class);

  private Progress progress;
  private @Nullable Sender sender;
  private Feeds feeds = Feeds.NONE;
  private PlannedSchema schema = PlannedSchema.FIXED;
  private String loggedPlan = "";

  DocumentSync(
      Definition definition,
      Output output,
      Run run,
      Progress stored,
      SyncSettings settings,
      Time time) {
    this.definition = definition;
    this.output = output;
    this.run = run;
    this.settings = settings;
    this.time = time;
    this.progress = stored;
    this.storedRuns = stored.runs();
    this.outbox = new Outbox(name(), output, stored, settings, time);
    this.metrics = new DocumentMetrics(time);
    this.reporter = new Reporter(name(), output, metrics, stored, time);
    this.walks = new Walks(settings, metrics, time);
    this.following = new Trouble("Following " + name(), settings.graceMillis());
    this.loading = new Trouble("Loading " + name(), settings.graceMillis());
    for (Lane lane : Lane.values()) {
      sweeping.put(lane, new Trouble("Sweeping " + name(), settings.graceMillis()));
    }
  }

  String name() {
    return definition.name();
  }

  DocumentMetrics metrics() {
    return metrics;
  }

  Runs storedRuns() {
    return storedRuns;
  }

  DocumentBuilder builder() throws SQLException {
    return planned().builder();
  }

  void rebuild(String key) {
    dirty.add(key);
  }

  /** When {@link #step} next has something to do. */
  long dueAt() {
    // Without offsets, only the read-back shows whether the topic is another connector's.
    if (output.tail().topicId() == null || (storedRuns.isEmpty() && !output.ledger().isLoaded())) {
      return Long.MAX_VALUE;
    }
    return Math.min(followDueAt(), mayLoad() ? loading.retryAt() : Long.MAX_VALUE);
  }

  /** Live changes come first; a page of the first load follows when none are left. */
  void step(long now) {
    dropPlanIfOutdated();
    if (now >= followDueAt()) {
      attempt(following, current -> follow(current, now));
    }
    if (mayLoad() && now >= loading.retryAt()) {
      attempt(loading, current -> progress = walks.load(current, progress, feeds));
    }
  }

  boolean isSweepDue(Lane lane, long now) {
    return sender != null
        && dirty.isEmpty()
        && outbox.isEmpty()
        && now >= requireNonNull(sweeping.get(lane)).retryAt()
        && walks.isSweepDue(lane, sender.builder(), feeds, now);
  }

  boolean isSweepUrgent(Lane lane) {
    return walks.isSweepUrgent(lane);
  }

  void sweep(Lane lane) {
    dropPlanIfOutdated();
    if (sender != null) {
      attempt(requireNonNull(sweeping.get(lane)), current -> walks.sweep(lane, current, feeds));
    }
  }

  void drainTo(List<SourceRecord> records) {
    if (!outbox.isEmpty()) {
      boolean nothingInDoubt = output.ledger().isLoaded() && !output.ledger().hasDoubts();
      progress =
          progress.withRuns(progress.runs().with(run.id(), outbox.lastVersion(), nothingInDoubt));
      outbox.drainTo(records, progress);
    } else {
      outbox.addHeartbeatIfDue(records, progress);
    }
  }

  /** Called between steps, when the outbox is empty. */
  void report(List<SourceRecord> records) {
    // Until then the heartbeat topic may not exist either.
    if (output.tail().topicId() != null) {
      var troubles = Stream.concat(Stream.of(following, loading), sweeping.values().stream());
      outbox.addReport(records, progress, reporter.report(!walks.areLoading(), troubles));
    }
  }

  private long followDueAt() {
    long dueAt =
        needsPlan() || !dirty.isEmpty()
            ? Long.MIN_VALUE
            : Math.min(schema.dueAt(), feeds.dueAt(output.ledger().isLoaded()));
    return Math.max(dueAt, following.retryAt());
  }

  private boolean needsPlan() {
    return sender == null || !sender.isForCurrentTopic();
  }

  private boolean mayLoad() {
    return walks.areLoading() && !needsPlan() && dirty.isEmpty() && output.ledger().isLoaded();
  }

  private void dropPlanIfOutdated() {
    if (sender != null && schema.hasChanged()) {
      log.info("A table that {} reads has a new definition", name());
      sender = null;
      // Values may have changed with it, and no feed reports those.
      walks.sweepSoon();
    }
  }

  private void attempt(Trouble trouble, Step step) {
    try {
      step.run(planned());
      trouble.succeeded();
    } catch (SQLException | SetupException | SchemaChangedException e) {
      if (!SqlErrors.isTransient(e) && !(e instanceof SetupException)) {
        sender = null;
      }
      if (e instanceof SetupException unfit && mayWaitFor(unfit)) {
        replaceFeeds(Feeds.NONE);
        // The wait may be long, and a walk then costs less than all that the feeds have missed.
        progress = walks.startOver(progress.withCursors(Map.of()), progress.generation());
        trouble.waitFor(unfit, time.millis());
      } else {
        trouble.failed(e, time.millis());
      }
    }
    metrics.failing =
        following.isActive()
            || loading.isActive()
            || sweeping.values().stream().anyMatch(Trouble::isActive);
  }

  private boolean mayWaitFor(SetupException error) {
    boolean neverPlanned = progress.generation().isEmpty();
    return needsPlan()
        && (error instanceof MissingKeyException || (definition.isMatched() && neverPlanned));
  }

  private void replaceFeeds(Feeds next) {
    feeds.all().forEach(ChangeFeed::stop);
    feeds = next;
  }

  private Sender planned() throws SQLException {
    if (sender != null && !needsPlan()) {
      return sender;
    }
    Definition.Plan plan = definition.planner().plan();
    // Feeds take their positions before any row is read, so that nothing falls between the two.
    var started = new Feeds(plan.feeds(), plan.feedsSeeEverything(), plan.stillness());
    started.start(progress.cursors(), time.millis());
    replaceFeeds(started);
    schema = plan.schema();
    Sender planned =
        new Sender(name(), plan.builder(), output, run, outbox, dirty, metrics, settings);
    sender = planned;
    if (!planned.generation().equals(progress.generation())) {
      progress = walks.startOver(progress, planned.generation());
    }
    metrics.estimatedRows = plan.estimatedRows();
    metrics.firstLoadDone = progress.loaded();
    if (!plan.following().equals(loggedPlan)) {
      loggedPlan = plan.following();
      log.info("Document {} goes to topic {}. {}", name(), output.topic(), loggedPlan);
    }
    return planned;
  }

  private void follow(Sender current, long now) throws SQLException {
    if (!metrics.behind && !following.isActive()) {
      metrics.caughtUpAt = now;
    }
    if (dirty.isEmpty() && feeds.poll(dirty, output.ledger().isLoaded(), now)) {
      metrics.polledAt = time.millis();
    }
    progress = walks.lookForUnnamed(dirty, progress);
    if (dirty.take(Unnamed.SCHEMA)) {
      sender = null;
      return;
    }
    if (!dirty.isEmpty()) {
      current.sendDirty();
    }
    if (dirty.isEmpty()) {
      progress = progress.withCursors(feeds.positions());
    }
    metrics.behind = !dirty.isEmpty() || feeds.areBehind();
  }
}
