package io.rowsync.source.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowsync.engine.offsets.Report;
import io.rowsync.source.simulation.FakeTable.FakeRow;
import org.junit.jupiter.api.Test;

class HeartbeatTest {
  private static FakeWorker start() {
    FakeWorker worker = new FakeWorker(2, 8);
    worker.table("t").write("k1", new FakeRow("k1", "", 1, 0));
    worker.start(5, true);
    return worker;
  }

  @Test
  void anIdleTableReportsItsLoadAndThenSendsNothing() {
    try (FakeWorker worker = start()) {
      worker.run(130_000);
      assertThat(worker.report("t").phase()).isEqualTo(Report.Phase.FOLLOWING);
      assertThat(worker.report("t").rows()).isEqualTo(1);
      long heartbeats = worker.broker.heartbeats;

      worker.run(300_000);

      assertThat(worker.broker.heartbeats).isEqualTo(heartbeats);
      assertThat(worker.broker.written).isEqualTo(1);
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
