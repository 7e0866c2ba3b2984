package io.rowsync.source.simulation;

import static io.rowsync.source.simulation.DigestTest.key;
import static io.rowsync.source.simulation.DigestTest.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import io.rowsync.storage.UnreadableCacheException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a task takes from the disk at its start, and what it does not trust. */
class CheckpointTest {
  private static final int ROWS = 12_000;

  private final FakeWorker worker = new FakeWorker(1, 8);
  private final FakeTable table = DigestTest.table(worker, ROWS, 100, true, true);

  @BeforeEach
  void load() {
    worker.start(5, true);
    worker.run(30_000);
    worker.commitOffsets();
    worker.broker.readBack = 0;
    table.rowsRead = 0;
  }

  @AfterEach
  void stop() {
    worker.close();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void withItsDiskATaskReadsTheTailAndComparesByDigests(boolean stopsCleanly) {
    write(table, key(1), 1, 1);
    worker.run(500);
    write(table, key(2), null, 0);
    write(table, key(3), 3, 0);
    if (stopsCleanly) {
      worker.restartCleanly();
    } else {
      worker.commitOffsets();
      worker.crash();
    }
    worker.run(10_000);

    assertThat(worker.broker.replayed()).isEqualTo(worker.expected());
    assertThat(worker.broker.written).isEqualTo(ROWS + 3);
    assertThat(worker.broker.readBack).isLessThan(10);
    assertThat(table.rowsRead).isLessThan(ROWS / 10);
  }

  @Test
  void aTaskThatComesBackReadsWhatAnotherWorkerHasWritten() {
    worker.restartAfter(() -> worker.disk = "other");
    write(table, key(1), 1, 1);
    worker.run(5000);
    worker.restartAfter(() -> worker.disk = "a");
    worker.broker.readBack = 0;
    write(table, key(1), 0, 0);
    worker.run(10_000);

    assertThat(worker.broker.replayed()).isEqualTo(worker.expected());
    assertThat(worker.broker.readBack).isLessThan(10);
  }

  @Test
  void aChangeMadeWhileItWasDownDoesNotWaitForAnEmptyDiskToFill() {
    write(table, key(1), 1, 1);
    worker.run(500);
    worker.broker.recordsPerRead = 1;
    worker.restartAfter(
        () -> {
          worker.disk = "empty";
          write(table, key(2), 2, 2);
        });

    assertThat(worker.runUntil(() -> worker.broker.indexed(key(2)).contains("2"), 60_000))
        .isLessThan(1500);
    assertThat(worker.broker.readBack).isLessThan(ROWS);
    worker.run(20_000);
    assertThat(worker.broker.written).isEqualTo(ROWS + 2);
  }

  @Test
  void aMassUpdateThatIsCutShortIsNotSentTwiceFromAnEmptyDisk() {
    table.buildMillis = 20;
    IntStream.range(0, ROWS).forEach(row -> write(table, key(row), 1, 1));
    worker.runUntil(() -> worker.broker.written > ROWS * 3 / 2, 60_000);
    worker.broker.recordsPerRead = 2;
    worker.restartAfter(() -> worker.disk = "empty");
    worker.run(30_000);

    assertThat(worker.broker.replayed()).isEqualTo(worker.expected());
    assertThat(worker.broker.written).isEqualTo(2 * ROWS);
  }

  @Test
  void aLoadThatIsCutShortGoesOnWithItsHashesAndFindsDeletes() {
    table.buildMillis = 100;
    table.columns++;
    worker.run(8000);
    worker.restartAfter(() -> write(table, key(ROWS - 1), null, 0));
    table.rowsRead = 0;
    worker.run(60_000);

    assertThat(worker.broker.replayed()).isEqualTo(worker.expected());
    assertThat(table.rowsRead).isLessThan(ROWS);
  }

  @Test
  void afterTheOffsetsAreResetEverythingIsSentAgain() {
    worker.resetOffsets();
    worker.run(10_000);
    assertThat(worker.broker.written).isEqualTo(2 * ROWS);
  }

  @Test
  void recordsThatTheTopicHasLostAreSentAgain() {
    for (Runnable loss : List.<Runnable>of(worker.broker::loseLastRecord, worker.broker::empty)) {
      worker.restartAfter(loss);
      worker.run(20_000);
      assertThat(worker.broker.replayed()).isEqualTo(worker.expected());
    }
  }

  @Test
  void oneOfAnotherTopicOrOfLongAgoIsNotUsed() {
    for (Runnable change :
        List.<Runnable>of(
            () -> worker.time.skewMillis = Duration.ofDays(8).toMillis(),
            () -> worker.broker.id = "other")) {
      worker.restartAfter(change);
      worker.broker.readBack = 0;
      worker.run(5000);
      assertThat(worker.broker.readBack).isGreaterThanOrEqualTo(ROWS);
    }
  }

  @Test
  void aTornFileIsNeverBelieved() {
    Random random = new Random(1);
    int refused = 0;
    for (int round = 1; round <= 20; round++) {
      long written = worker.broker.written;
      try {
        worker.restartAfter(() -> assertDoesNotThrow(() -> tear(random)));
        table.columns++;
        worker.run(8000);
      } catch (UnreadableCacheException e) {
        refused++;
        worker.crash();
        worker.run(8000);
      }
      assertThat(worker.broker.written).isEqualTo(written);
    }
    assertThat(refused).isPositive();
  }

  private void tear(Random random) throws IOException {
    try (Stream<Path> files = Files.walk(worker.folder)) {
      Path file = files.filter(Files::isRegularFile).findFirst().orElseThrow();
      byte[] bytes = Files.readAllBytes(file);
      int at = random.nextInt(bytes.length);
      switch (random.nextInt(3)) {
        case 0 -> bytes = Arrays.copyOf(bytes, at);
        case 1 -> Arrays.fill(bytes, at, Math.min(bytes.length, at + 4096), (byte) 0);
        default -> bytes[at] ^= 1;
      }
      Files.write(file, bytes);
    }
  }
}
