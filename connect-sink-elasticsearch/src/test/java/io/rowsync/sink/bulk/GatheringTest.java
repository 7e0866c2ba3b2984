package io.rowsync.sink.bulk;

import static io.rowsync.sink.bulk.Gathering.SPACING_NANOS;
import static io.rowsync.sink.bulk.Gathering.STREAM_WRITES;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class GatheringTest {
  private final Gathering gathering = new Gathering(0);

  @Test
  void aTrickleNeverWaits() {
    for (long now = 0; now < 10 * SPACING_NANOS; now += SPACING_NANOS / 10) {
      gathering.added(5, now);
      assertThat(gathering.nanosToWait(now)).isNotPositive();
      gathering.requested(now);
    }
  }

  @Test
  void aStreamStartsAtOnceAndIsSpacedUntilItEnds() {
    gathering.added(STREAM_WRITES, 0);
    assertThat(gathering.nanosToWait(0)).isNotPositive();
    gathering.requested(0);

    gathering.added(1, 10);
    assertThat(gathering.nanosToWait(10)).isEqualTo(SPACING_NANOS - 10);

    gathering.requested(3 * SPACING_NANOS);
    gathering.added(1, 3 * SPACING_NANOS);
    assertThat(gathering.nanosToWait(3 * SPACING_NANOS)).isNotPositive();
  }
}
