package io.rowsync.sink.bulk;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class LeaseTest {
  private long now;
  private final Lease lease = new Lease(() -> now);

  @Test
  void lastsWhileTheConsumerPolls() {
    for (int poll = 0; poll < 5; poll++) {
      pass(Lease.TERM);
      lease.renew();
      assertThat(lease.isValid()).isTrue();
    }
  }

  @Test
  void afterAFreezeOnePollIsNotEnough() {
    pass(Duration.ofMinutes(2));
    assertThat(lease.isValid()).isFalse();

    lease.renew();
    assertThat(lease.isValid()).isFalse();

    pass(Lease.PROBATION);
    assertThat(lease.isValid()).isTrue();
  }

  @Test
  void aNewAssignmentEndsTheProbation() {
    pass(Duration.ofMinutes(2));
    lease.renew();

    lease.grant();

    assertThat(lease.isValid()).isTrue();
  }

  private void pass(Duration time) {
    now += time.toNanos();
  }
}
