package io.rowsync.source.sync;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowsync.source.sync.FakeTable.FakeRow;
import org.junit.jupiter.api.Test;

class HeartbeatTest {
  private final FakeTime time = new FakeTime();
  private final FakeTable table = new FakeTable(true, false);
  private final FakeBroker broker = new FakeBroker(2);

  private FakeWorker start() {
    table.rows.put("k1", new FakeRow("k1", "", 1, 0));
    return new FakeWorker(table, broker, time, 5, new SyncSettings.Heartbeat("beats", 60_000));
  }

  @Test
  void anIdleTableReportsItsLoadAndThenSendsNothing() {
    try (FakeWorker worker = start()) {
      worker.runWithoutFailures(130_000);
      assertThat(worker.report().phase()).isEqualTo(Report.Phase.FOLLOWING);
      assertThat(worker.report().rows()).isEqualTo(1);
      long heartbeats = broker.heartbeats;

      worker.runWithoutFailures(300_000);

      assertThat(broker.heartbeats).isEqualTo(heartbeats);
      assertThat(broker.written).isEqualTo(1);
    }
  }

  @Test
  void aDroppedHeartbeatFailsTheTask() {
    try (FakeWorker worker = start()) {
      worker.round();
      worker.dropHeartbeats();

      assertThatThrownBy(worker::round)
          .hasMessageContainingAll("heartbeat.topic", "RecordIsTombstone", "delete.enabled=false");
    }
  }
}
