package io.rowsync.engine.scheduler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.time.ZoneOffset;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ScheduleTest {
  @ParameterizedTest
  @CsvSource({
    "* * * * *, 50",
    "*/20 * * * * *, 10",
    "0 3 * * *, 10790",
    "0 9 * * * Asia/Shanghai, 3590"
  })
  void givesTheSecondsUntilTheNextTime(String cron, long seconds) {
    assertThat(
            Schedule.parse(cron, ZoneOffset.UTC)
                    .millisUntilNext(Instant.parse("2025-01-01T00:00:10Z"))
                / 1000)
        .isEqualTo(seconds);
  }

  @ParameterizedTest
  @ValueSource(strings = {"hourly", "61 * * * *", "0 0 30 2 *", "* * * * * Mars/Olympus"})
  void refusesWhatIsNoTime(String cron) {
    assertThatThrownBy(() -> Schedule.parse(cron, ZoneOffset.UTC))
        .isInstanceOf(IllegalArgumentException.class);
  }
}
