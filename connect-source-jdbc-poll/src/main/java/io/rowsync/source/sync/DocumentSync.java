package io.rowsync.source.sync;

import static java.util.Objects.requireNonNull;

import io.rowsync.source.build.DocumentBuilder;
import io.rowsync.source.db.SchemaChangedException;
import io.rowsync.source.db.SetupException;
import io.rowsync.source.db.SqlErrors;
import io.rowsync.source.feed.ChangeFeed;
import io.rowsync.source.feed.DirtyKeys;
import io.rowsync.source.feed.DirtyKeys.Unnamed;
import io.rowsync.source.ledger.Run;
import io.rowsync.source.ledger.Runs;
import io.rowsync.source.sweep.Lane;
import io.rowsync.source.sweep.Sweep;
import io.rowsync.source.time.Time;
import java.sql.SQLException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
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
  private final DirtyKeys dirty = new DirtyKeys();
  private final Trouble following;
  private final Trouble loading;
  private final Map<Lane, Trouble> sweeping = new EnumMap<>(Lane.class);

  private Progress progress;
  private @Nullable Sender sender;
  private List<ChangeFeed> feeds = List.of();
  private boolean feedsSeeEverything;
  private String loggedPlan = "";

  /** At most one of these two is under way. */
  private @Nullable Loading load;

  private @Nullable Sweep sweep;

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
    if (now >= followDueAt()) {
      attempt(following, current -> follow(current, now));
    }
    if (mayLoad() && now >= loading.retryAt()) {
      attempt(loading, this::load);
    }
  }

  boolean isSweepDue(Lane lane, long now) {
    return sweep != null
        && sender != null
        && dirty.isEmpty()
        && outbox.isEmpty()
        && sweep.isDue(
            lane,
            settings.deletes() && sender.builder().keys() != DocumentBuilder.Keys.NOT_CHEAPER,
            now)
        && now >= requireNonNull(sweeping.get(lane)).retryAt();
  }

  boolean isSweepUrgent(Lane lane) {
    return sweep != null && sweep.isUrgent(lane);
  }

  void sweep(Lane lane) {
    attempt(
        requireNonNull(sweeping.get(lane)),
        current -> {
          if (sweep != null && sweep.step(lane, current) && lane != Lane.KEYS) {
            metrics.sweptAt = time.millis();
          }
          noteWalkAsPoll();
        });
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
      outbox.addReport(records, progress, reporter.report(sweep != null, troubles));
    }
  }

  private long followDueAt() {
    long dueAt = needsPlan() || !dirty.isEmpty() ? Long.MIN_VALUE : Long.MAX_VALUE;
    for (ChangeFeed feed : feeds) {
      dueAt = Math.min(dueAt, feed.dueAt(output.ledger().isLoaded()));
    }
    return Math.max(dueAt, following.retryAt());
  }

  private boolean needsPlan() {
    return sender == null || !sender.isForCurrentTopic();
  }

  private boolean mayLoad() {
    return sweep == null && !needsPlan() && dirty.isEmpty() && output.ledger().isLoaded();
  }

  private void attempt(Trouble trouble, Step step) {
    try {
      step.run(planned());
      trouble.succeeded();
    } catch (SQLException | SetupException | SchemaChangedException e) {
      if (!SqlErrors.isPassing(e) && !(e instanceof SetupException)) {
        sender = null;
      }
      trouble.failed(e, time.millis());
    }
    metrics.failing =
        following.isActive()
            || loading.isActive()
            || sweeping.values().stream().anyMatch(Trouble::isActive);
  }

  private Sender planned() throws SQLException {
    if (sender != null && !needsPlan()) {
      return sender;
    }
    Definition.Plan plan = definition.planner().plan();
    // Feeds take their positions before any row is read, so that nothing falls between the two.
    for (ChangeFeed feed : plan.feeds()) {
      feed.start(progress.cursors().get(feed.name()), time.millis());
    }
    feeds = plan.feeds();
    feedsSeeEverything = plan.feedsSeeEverything();
    Sender planned =
        new Sender(name(), plan.builder(), output, run, outbox, dirty, metrics, settings);
    sender = planned;
    if (!planned.generation().equals(progress.generation())) {
      loadAgain(planned.generation());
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
    boolean ledgerLoaded = output.ledger().isLoaded();
    if (!metrics.behind && !following.isActive()) {
      metrics.caughtUpAt = now;
    }
    if (dirty.isEmpty()) {
      for (ChangeFeed feed : feeds) {
        if (now >= feed.dueAt(ledgerLoaded)) {
          feed.poll(dirty, ledgerLoaded, now);
          metrics.polledAt = time.millis();
        }
      }
    }
    startWalksForUnnamedChanges();
    if (dirty.take(Unnamed.SCHEMA)) {
      sender = null;
      return;
    }
    if (!dirty.isEmpty()) {
      current.sendDirty();
    }
    if (dirty.isEmpty()) {
      progress =
          progress.withCursors(
              feeds.stream().collect(Collectors.toMap(ChangeFeed::name, ChangeFeed::position)));
    }
    metrics.behind = !dirty.isEmpty() || feeds.stream().anyMatch(ChangeFeed::isBehind);
  }

  private void startWalksForUnnamedChanges() {
    if (dirty.take(Unnamed.EVERYTHING)) {
      Loading running = load;
      loadAgain(progress.generation());
      if (running != null && running.walksRows()) {
        // Starting over at each such change might never reach the last rows.
        running.outdate();
        load = running;
      }
    }
    if (sweep != null && dirty.take(Unnamed.DELETES)) {
      sweep.hurryForDeletes();
    }
    if (sweep != null && dirty.take(Unnamed.CHANGES)) {
      sweep.hurryForChanges();
    }
  }

  private void loadAgain(String generation) {
    progress = progress.withLoad(generation, false, null);
    metrics.firstLoadDone = false;
    load = null;
    sweep = null;
  }

  private void load(Sender current) throws SQLException {
    Loading running = load;
    if (running == null) {
      running = new Loading(progress, current.builder());
      load = running;
      metrics.fullWalks.addAndGet(running.walksRows() ? 1 : 0);
      metrics.ledgerLoaded = true;
    }
    if (!running.isDone(output.ledger())) {
      progress = running.step(current, progress);
      metrics.firstLoadRows = running.rowsRead();
      metrics.firstLoadDone = progress.loaded();
      noteWalkAsPoll();
    } else if (running.isOutdated()) {
      load = null;
    } else {
      if (running.walksEveryRow()) {
        metrics.sweptAt = time.millis();
      }
      long rows = output.ledger().count(current.owner());
      sweep = new Sweep(settings.sweep(), time, rows, running.walksEveryRow(), feedsSeeEverything);
      load = null;
    }
  }

  /** Without a feed, walking is how changes are looked for. */
  private void noteWalkAsPoll() {
    if (feeds.isEmpty()) {
      metrics.polledAt = time.millis();
    }
  }
}
