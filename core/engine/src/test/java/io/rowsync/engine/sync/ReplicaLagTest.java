package io.rowsync.engine.sync;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowsync.database.Replication;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class ReplicaLagTest {
  private static Replication behind(long seconds) {
    return new Replication.Running(Duration.ofSeconds(seconds));
  }

  @Test
  void aCommitAfterAQuietHourIsNotAnHourLate() {
    ReplicaLag first = ReplicaLag.UNKNOWN.after(behind(0), 0).after(behind(3600), 2000);
    assertThat(first.millisAt(2000)).isZero();
    assertThat(first.after(behind(3602), 4000).millisAt(4000)).isEqualTo(4000);
  }

  @Test
  void aLagFromBeforeTheStartCountsInFullOnceItIsSeenTwice() {
    ReplicaLag first = ReplicaLag.UNKNOWN.after(behind(3600), 0);
    assertThat(first.millisAt(0)).isZero();
    assertThat(first.after(behind(3500), 2000).millisAt(3000)).isEqualTo(3_500_000);
  }

  @Test
  void aStoppedReplicaFallsBehindUntilItIsPromoted() {
    var stopped = new Replication.Stopped("Why.");
    ReplicaLag lag =
        ReplicaLag.UNKNOWN.after(behind(0), 0).after(stopped, 2000).after(stopped, 4000);
    assertThat(lag.stopped()).endsWith("Why.");
    assertThat(lag.millisAt(5000)).isEqualTo(5000);
    assertThat(lag.after(new Replication.Unknown(), 6000)).isEqualTo(ReplicaLag.UNKNOWN);
  }
}
