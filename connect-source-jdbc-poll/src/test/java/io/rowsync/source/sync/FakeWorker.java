package io.rowsync.source.sync;

import io.rowsync.record.HeartbeatRecord;
import io.rowsync.source.feed.PollFeed;
import io.rowsync.source.feed.PollPace;
import io.rowsync.source.feed.Stillness;
import io.rowsync.source.feed.Tracer;
import io.rowsync.source.ledger.LedgerStore;
import io.rowsync.source.sweep.SweepSettings;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.apache.kafka.connect.source.SourceRecord;

/** Runs the real engine as Connect would, and dies on demand. */
final class FakeWorker implements AutoCloseable {
  private static final String DOCUMENT = "d";

  private final FakeTable table;
  private final FakeBroker broker;
  private final FakeTime time;
  private final SyncSettings settings;
  private final Deque<SourceRecord> inFlight = new ArrayDeque<>();
  private final Deque<SourceRecord> zombieRecords = new ArrayDeque<>();
  private Map<String, ?> writtenOffset;
  private Map<String, ?> storedOffset;
  private LedgerStore store;
  private SyncEngine engine;

  FakeWorker(FakeTable table, FakeBroker broker, FakeTime time, int sweepPercent) {
    this(table, broker, time, sweepPercent, null);
  }

  FakeWorker(
      FakeTable table,
      FakeBroker broker,
      FakeTime time,
      int sweepPercent,
      SyncSettings.Heartbeat heartbeat) {
    this.table = table;
    this.broker = broker;
    this.time = time;
    this.settings =
        new SyncSettings(
            "c", "db", "", false, true, 0, heartbeat, new SweepSettings(sweepPercent, 3000, null));
    start();
  }

  void round() {
    inFlight.addAll(engine.round());
  }

  void write(int count) {
    for (int i = 0; i < count && !inFlight.isEmpty(); i++) {
      SourceRecord record = inFlight.remove();
      engine.recordDone(record, broker.append(record, false));
      writtenOffset = record.sourceOffset();
    }
  }

  /** As a filter does with records that have no value. */
  void dropHeartbeats() {
    inFlight.stream()
        .filter(HeartbeatRecord::is)
        .forEach(record -> engine.recordDone(record, null));
    inFlight.removeIf(HeartbeatRecord::is);
  }

  Report report() {
    return Report.parse(writtenOffset).orElseThrow();
  }

  /** As when a request times out, is repeated, and still lands later. */
  void writeOneTwice() {
    if (!inFlight.isEmpty()) {
      zombieRecords.add(inFlight.element());
      write(1);
    }
  }

  /** As when a converter fails under errors.tolerance=all. */
  void dropOneDocument() {
    if (!inFlight.isEmpty() && inFlight.element().value() != null) {
      SourceRecord record = inFlight.remove();
      engine.recordDone(record, null);
      writtenOffset = record.sourceOffset();
    }
  }

  void commitOffsets() {
    storedOffset = writtenOffset;
  }

  void restartCleanly() {
    write(Integer.MAX_VALUE);
    commitOffsets();
    crash();
  }

  void resetOffsets() {
    storedOffset = null;
    crash();
  }

  void crash() {
    inFlight.clear();
    close();
    start();
  }

  /** What was in flight reaches the topic only later, among the next task's records. */
  void becomeZombie() {
    zombieRecords.addAll(inFlight);
    crash();
  }

  void crashInTransaction() {
    commitOffsets();
    inFlight.forEach(record -> broker.append(record, true));
    crash();
  }

  void writeZombieRecords(int count) {
    for (int i = 0; i < count && !zombieRecords.isEmpty(); i++) {
      broker.append(zombieRecords.remove(), false);
    }
  }

  void runWithoutFailures(long millis) {
    BooleanSupplier failures = table.fails;
    table.fails = () -> false;
    for (long end = time.elapsedMillis + millis;
        time.elapsedMillis < end;
        time.elapsedMillis += Math.max(1, engine.restMillis())) {
      round();
      write(Integer.MAX_VALUE);
    }
    table.fails = failures;
  }

  @Override
  public void close() {
    store.close();
  }

  private void start() {
    writtenOffset = storedOffset;
    store = new LedgerStore(Path.of(System.getProperty("java.io.tmpdir")), 2);
    PollPace pace = new PollPace(time, 100, null);
    Definition.Planner planner =
        () ->
            new Definition.Plan(
                table,
                List.of(new PollFeed(table, Tracer.MAIN_TABLE, pace, 3000, 6)),
                false,
                Stillness.UNKNOWN,
                PlannedSchema.FIXED,
                0,
                "");
    engine =
        new SyncEngine(
            List.of(new Definition(DOCUMENT, FakeBroker.TOPIC, false, planner)),
            Map.of(DOCUMENT, Progress.parse(storedOffset)),
            broker,
            store,
            settings,
            time);
  }
}
