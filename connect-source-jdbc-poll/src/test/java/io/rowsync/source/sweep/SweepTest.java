package io.rowsync.source.sweep;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowsync.source.time.Schedule;
import io.rowsync.time.Time;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SweepTest {
  private long millis;
  private final Time time =
      new Time() {
        @Override
        public long nanos() {
          return TimeUnit.MILLISECONDS.toNanos(millis);
        }

        @Override
        public Instant now() {
          return Instant.ofEpochMilli(millis);
        }
      };

  @Test
  void endlessWorkGetsItsShareOfTimeAndOneBurst() {
    TimeShare share = new TimeShare(time, 5);
    long worked = 0;
    for (; millis < 1_000_000; millis += 10) {
      if (share.hasTime()) {
        share.spend(TimeUnit.MILLISECONDS.toNanos(10));
        worked += 10;
      }
    }
    assertThat(worked).isBetween(51_900L, 52_100L);
  }

  @Test
  void aLargeTableHasItsKeysSweptMoreOftenThanItsDocuments() {
    Sweep sweep = new Sweep(new SweepSettings(5, 3000, null), time, 1_000_000, true, false);

    assertThat(due(sweep, 19_999)).isEmpty();
    assertThat(due(sweep, 20_000)).containsExactly(Lane.KEYS);
    assertThat(due(sweep, 120_000)).containsExactly(Lane.KEYS, Lane.DOCUMENTS);
  }

  @Test
  void aScheduledSweepWaitsForItsTimeEvenAfterARestart() {
    Sweep sweep =
        new Sweep(
            new SweepSettings(5, 3000, Schedule.parse("0 3 * * *", ZoneOffset.UTC)),
            time,
            10,
            false,
            false);

    assertThat(due(sweep, Duration.ofMinutes(179).toMillis())).isEmpty();
    assertThat(due(sweep, Duration.ofMinutes(181).toMillis())).containsExactly(Lane.SMALL);
  }

  @Test
  void stillTablesPutOffOnlyASmallPassThatNeitherAFeedNorAScheduleWants() {
    Sweep sweep = new Sweep(new SweepSettings(5, 3000, null), time, 10, true, false);
    Schedule nightly = Schedule.parse("0 3 * * *", ZoneOffset.UTC);
    Sweep scheduled = new Sweep(new SweepSettings(5, 3000, nightly), time, 10, true, false);

    assertThat(sweep.canWait(Lane.SMALL, since -> true)).isTrue();
    assertThat(sweep.canWait(Lane.SMALL, since -> false)).isFalse();
    assertThat(sweep.canWait(Lane.KEYS, since -> true)).isFalse();
    assertThat(scheduled.canWait(Lane.SMALL, since -> true)).isFalse();
    sweep.hurryForDeletes();
    assertThat(sweep.canWait(Lane.SMALL, since -> true)).isFalse();
  }

  private static List<Lane> due(Sweep sweep, long now) {
    return Stream.of(Lane.values()).filter(lane -> sweep.isDue(lane, true, now)).toList();
  }
}
