package io.rowsync.reader;

import io.rowsync.plugin.JmxMetrics;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** A task's MBean. */
final class ReaderMetrics implements AutoCloseable {
  final AtomicLong documents = new AtomicLong();
  final AtomicLong retries = new AtomicLong();
  final AtomicLong lastRetryStatus = new AtomicLong();
  final AtomicLong parts = new AtomicLong();
  final AtomicLong partsBehind = new AtomicLong(-1);

  private final JmxMetrics mbean;
  private volatile long caughtUpNanos = System.nanoTime();

  ReaderMetrics(ReaderConfig config) {
    mbean =
        new JmxMetrics(
            "reader",
            Map.of(
                "connector", config.given("name"), "task", config.given(ReaderConfig.TASK_NUMBER)));
    mbean.gauge("documents-read-total", "Documents handed to Connect.", documents::get);
    mbean.gauge("retries-total", "Requests that had to be repeated.", retries::get);
    mbean.gauge("last-retry-status", "The HTTP status behind the last one.", lastRetryStatus::get);
    mbean.gauge("shards", "The task's shards, counted once for each search.", parts::get);
    mbean.gauge("shards-behind", "Those that may have more to read.", partsBehind::get);
    mbean.gauge(
        "behind-ms",
        "The time since the task had nothing left to read.",
        () -> TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - caughtUpNanos));
  }

  void caughtUp() {
    caughtUpNanos = System.nanoTime();
  }

  @Override
  public void close() {
    mbean.close();
  }
}
