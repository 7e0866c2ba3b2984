package io.rowsync.cli.reindex;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CatchUpTest {
  @ParameterizedTest
  @CsvSource({
    "0, 0, 1000, 50",
    "4, 0, 1000, 1000",
    "60, 500, 500, 2000",
    "12, 800, 100, 500",
    "16, 999, 1, 50"
  })
  void looksOftenOnlyAtTheStartAndNearTheEnd(int seconds, long gained, long left, long millis) {
    assertThat(CatchUp.pause(Duration.ofSeconds(seconds), gained, left)).hasMillis(millis);
  }
}
