package io.rowsync.source.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowsync.source.simulation.FakeTable.FakeRow;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Sweeps by digests, held to a plain comparison of the table with the topic. */
class DigestTest {
  private static final int ROWS = 20_000;
  private static final int RANGE_ROWS = 100;

  /** No poll sees a write that keeps the stamp, so the sweep alone must find what a poll left. */
  @Property(tries = 150, seed = "4", shrinking = ShrinkingMode.OFF)
  void unseenChangesThatUndoSwapOrLieOnBordersAreFound(@ForAll long seed) {
    Random random = new Random(new SplittableRandom(seed).nextLong());
    try (FakeWorker worker = new FakeWorker(1, 8)) {
      FakeTable table = table(worker, 60, 4, random.nextBoolean(), random.nextBoolean());
      worker.pool.latency = () -> (long) random.nextInt(3) * random.nextInt(50);
      worker.start(100, true);
      worker.run(8000);
      for (int round = 1; round <= 6; round++) {
        for (int writes = random.nextInt(1, 6); writes > 0; writes--) {
          String key = key(random.nextInt(70));
          String other = key(random.nextInt(70));
          FakeRow before = table.rows.get(key);
          switch (random.nextInt(4)) {
            case 0 -> write(table, key, random.nextBoolean() ? null : random.nextInt(2), 0);
            case 1 -> {
              write(table, key, valueOf(table.rows.get(other)), 0);
              write(table, other, valueOf(before), 0);
            }
            default -> {
              write(table, key, 9, worker.time.millis());
              worker.run(random.nextInt(4000));
              write(table, key, valueOf(before), 0);
            }
          }
        }
        worker.run(15_000);
        assertThat(worker.broker.replayed()).isEqualTo(worker.expected());
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"true, true", "true, false", "false, true", "false, false"})
  void underSteadyWritesOnlyWhatDiffersIsRead(boolean plain, boolean integerKey) {
    Random random = new Random(5);
    try (FakeWorker worker = new FakeWorker(1, 8)) {
      FakeTable table = table(worker, ROWS, RANGE_ROWS, plain, integerKey);
      worker.start(5, true);
      worker.run(30_000);
      table.rowsRead = 0;
      write(table, key(777), null, 0);
      write(table, key(ROWS - 1), 5, 0);
      int writes = 600;
      for (int i = 1; i <= writes; i++) {
        // Every other write is of a new key, anywhere in the table.
        write(table, key(random.nextInt(ROWS) - (i % 2) * ROWS), i, worker.time.millis());
        worker.run(100);
      }
      worker.run(10_000);

      assertThat(worker.broker.replayed()).isEqualTo(worker.expected());
      assertThat(table.rowsRead).as("in 12 passes over %d rows", ROWS).isLessThan(ROWS);
    }
  }

  @Test
  void aChangeThatNoHashShowsIsFoundByTheSlowFullComparison() {
    try (FakeWorker worker = new FakeWorker(1, 8)) {
      FakeTable table = table(worker, 50, 4, true, true);
      table.hashesValues = false;
      worker.start(5, true);
      worker.run(10_000);
      write(table, key(20), 5, 0);
      worker.run(10_000);
      assertThat(worker.broker.indexed(key(20))).isEqualTo("{\"v\":0}");

      worker.run(512 * 3100);
      assertThat(worker.broker.replayed()).isEqualTo(worker.expected());
    }
  }

  @Test
  void hashesThatTurnOutTooCostlyAreDoneWithout() {
    try (FakeWorker worker = new FakeWorker(1, 8)) {
      FakeTable table = table(worker, 50, 4, false, true);
      table.hasCostlyHashes = true;
      worker.start(5, true);
      worker.run(10_000);
      write(table, key(20), 5, 0);
      worker.run(60_000);
      assertThat(worker.broker.replayed()).isEqualTo(worker.expected());
    }
  }

  @Test
  void bordersThatKeepMovingElsewhereDoNotHoldUpASlowPass() {
    try (FakeWorker worker = new FakeWorker(1, 8)) {
      FakeTable table = table(worker, 12_000, 20, true, true);
      worker.start(5, true);
      worker.run(10_000);
      table.buildMillis = 40;
      write(table, key(11_000), 5, 0);
      for (int row = 12_000; row < 18_000; row++) {
        write(table, key(row), 1, row);
        worker.run(25);
      }
      assertThat(worker.broker.indexed(key(11_000))).isEqualTo("{\"v\":5}");
    }
  }

  @Test
  void aLoadKeepsToItsLimitAndHoldsUpNoChange() {
    try (FakeWorker worker = new FakeWorker(1, 8)) {
      FakeTable table = table(worker, ROWS, RANGE_ROWS, true, true);
      worker.loadRowsPerSecond = 1000;
      worker.start(5, true);
      worker.run(10_000);
      assertThat(worker.broker.written).isBetween(9000L, 10_200L);

      write(table, key(ROWS - 1), 5, 1);
      assertThat(worker.runUntil(() -> worker.broker.indexed(key(ROWS - 1)) != null, 5000))
          .isLessThan(250);
    }
  }

  static FakeTable table(
      FakeWorker worker, int rows, int rangeRows, boolean plain, boolean integerKey) {
    worker.broker.recordsPerRead = 10_000;
    FakeTable table = worker.table("t");
    table.plain = plain;
    table.hasIntegerKey = integerKey;
    table.pageRows = rangeRows;
    IntStream.range(0, rows).forEach(row -> write(table, key(row), 0, 0));
    return table;
  }

  /** A negative row lies between two others. */
  static String key(int row) {
    return String.valueOf(100_000 + Math.abs(2 * row) + (row < 0 ? 1 : 0));
  }

  static void write(FakeTable table, String key, Integer value, long stamp) {
    table.write(key, value == null ? null : new FakeRow(key, "", value, stamp));
  }

  private static Integer valueOf(FakeRow row) {
    return row == null ? null : row.value();
  }
}
