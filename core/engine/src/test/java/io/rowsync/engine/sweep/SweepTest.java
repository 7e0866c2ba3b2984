package io.rowsync.engine.sweep;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowsync.engine.feed.IdleHint;
import io.rowsync.engine.scheduler.Job;
import io.rowsync.engine.scheduler.Schedule;
import io.rowsync.engine.sweep.Sweep.Pass;
import io.rowsync.time.Time;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import org.junit.jupiter.api.Test;

class SweepTest {
  private static final Schedule NIGHTLY = Schedule.parse("0 3 * * *", ZoneOffset.UTC);

  private final Time time =
      new Time() {
        @Override
        public long nanos() {
          return 0;
        }

        @Override
        public Instant now() {
          return Instant.EPOCH;
        }
      };

  @Test
  void aLargeTableHasItsKeysSweptMoreOftenThanItsDocuments() {
    Sweep sweep = sweep(null, 1_000_000, true);

    assertThat(sweep.dueAt(Pass.KEYS, IdleHint.NONE)).isEqualTo(20_000);
    assertThat(sweep.dueAt(Pass.DOCUMENTS, IdleHint.NONE)).isEqualTo(120_000);
  }

  @Test
  void aScheduledSweepWaitsForItsTimeEvenAfterARestart() {
    Sweep sweep = sweep(NIGHTLY, 10, false);

    assertThat(Duration.ofMillis(sweep.dueAt(Pass.DOCUMENTS, IdleHint.NONE)).toMinutes())
        .isEqualTo(180);
    assertThat(sweep.dueAt(Pass.KEYS, IdleHint.NONE)).isEqualTo(Job.NEVER);
  }

  @Test
  void idleTablesPutOffOnlyASmallPassThatNeitherAFeedNorAScheduleWants() {
    long aDay = Duration.ofDays(1).toMillis();
    IdleHint idle = (since, mostMillis) -> aDay;
    Sweep sweep = sweep(null, 10, true);

    assertThat(sweep.dueAt(Pass.DOCUMENTS, idle)).isEqualTo(aDay);
    assertThat(sweep.dueAt(Pass.DOCUMENTS, IdleHint.NONE)).isEqualTo(3000);
    assertThat(sweep(null, 1_000_000, true).dueAt(Pass.DOCUMENTS, idle)).isLessThan(aDay);
    assertThat(sweep(NIGHTLY, 10, true).dueAt(Pass.DOCUMENTS, idle)).isLessThan(aDay);
    sweep.hurryForDeletes();
    assertThat(sweep.dueAt(Pass.DOCUMENTS, idle)).isEqualTo(Job.NOW);
  }

  private Sweep sweep(Schedule schedule, long rows, boolean justWalked) {
    Sweep sweep = new Sweep(new SweepSettings(5, 3000, schedule, 0), time);
    sweep.start(rows, false, justWalked, false, null);
    return sweep;
  }
}
