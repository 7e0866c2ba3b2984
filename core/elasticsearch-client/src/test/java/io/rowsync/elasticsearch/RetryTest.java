package io.rowsync.elasticsearch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.connect.errors.ConnectException;
import org.junit.jupiter.api.Test;

class RetryTest {
  private final TransientFault fault = new TransientFault(429, "Busy.");

  private final AtomicInteger attempts = new AtomicInteger();

  private String busy() {
    attempts.incrementAndGet();
    throw fault;
  }

  @Test
  void pausesDoubleUpToFiveSecondsAndStartAgainAfterProgress() {
    Backoff backoff = new Backoff(Duration.ofSeconds(1));
    for (long millis : List.of(1000L, 2000L, 4000L, 5000L, 5000L)) {
      assertThat(backoff.failed(fault, false).toMillis()).isCloseTo(millis, withinPercentage(13));
    }
    assertThat(backoff.failed(fault, true).toMillis()).isCloseTo(1000, withinPercentage(13));
    backoff.succeeded();
    assertThat(backoff.failed(fault, false).toMillis()).isCloseTo(1000, withinPercentage(13));
  }

  @Test
  void aFirstPauseAboveFiveSecondsStays() {
    Backoff backoff = new Backoff(Duration.ofSeconds(60));
    backoff.failed(fault, false);
    assertThat(backoff.failed(fault, false).toMillis()).isCloseTo(60_000, withinPercentage(13));
  }

  @Test
  void theTimeoutCountsFromTheFirstFault() {
    assertThatThrownBy(() -> Retry.within(Duration.ofNanos(1), () -> false, this::busy))
        .isInstanceOf(ConnectException.class)
        .hasMessage("Busy.");
    assertThat(attempts).hasValue(2);
  }

  @Test
  void anInterruptEndsThePause() {
    Thread.currentThread().interrupt();
    assertThatThrownBy(() -> Retry.within(Duration.ofDays(1), () -> false, this::busy))
        .isInstanceOf(InterruptedException.class);
    assertThat(Thread.interrupted()).isFalse();
  }
}
