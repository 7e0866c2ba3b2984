package io.rowsync.sink.bulk;

import io.rowsync.plugin.JmxMetrics;
import io.rowsync.sink.config.SinkConfig;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;

/** A task's counters. */
public final class SinkMetrics {
  final LongAdder written = new LongAdder();
  final LongAdder deleted = new LongAdder();
  final LongAdder stale = new LongAdder();
  final LongAdder collapsed = new LongAdder();
  final LongAdder rejected = new LongAdder();
  final LongAdder dropped = new LongAdder();
  final LongAdder requests = new LongAdder();
  final LongAdder retries = new LongAdder();
  final AtomicInteger lastRetryStatus = new AtomicInteger();

  public JmxMetrics register(SinkConfig config, WriteQueue queue) {
    JmxMetrics jmx =
        new JmxMetrics("sink", Map.of("connector", config.name(), "task", config.taskNumber()));
    jmx.gauge("documents-written-total", "Documents indexed or merged.", written::sum);
    jmx.gauge("documents-deleted-total", "Deletes carried out.", deleted::sum);
    jmx.gauge("writes-stale-total", "Writes that lost to a higher version.", stale::sum);
    jmx.gauge("writes-collapsed-total", "Writes that a later one replaced.", collapsed::sum);
    jmx.gauge("records-rejected-total", "Records that could not be written.", rejected::sum);
    jmx.gauge(
        "records-dropped-total", "Those that were dead-lettered or passed over.", dropped::sum);
    jmx.gauge("requests-total", "Bulk requests sent.", requests::sum);
    jmx.gauge("retries-total", "Attempts that had to be repeated.", retries::sum);
    jmx.gauge(
        "last-retry-status",
        "The HTTP status behind the last retry; -1 for no answer, 0 before any retry.",
        lastRetryStatus::get);
    jmx.gauge("buffered-records", "Records that are not yet written.", queue::records);
    jmx.gauge("buffered-bytes", "The estimated memory of those records.", queue::bytes);
    jmx.gauge("oldest-write-age-ms", "How long the oldest has waited.", queue::oldestAgeMillis);
    return jmx;
  }
}
