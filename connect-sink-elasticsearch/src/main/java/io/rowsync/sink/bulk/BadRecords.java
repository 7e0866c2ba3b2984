package io.rowsync.sink.bulk;

import io.rowsync.sink.config.SinkConfig;
import io.rowsync.sink.write.Origin;
import io.rowsync.sink.write.Write;
import java.util.Objects;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.sink.ErrantRecordReporter;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides what becomes of a record that cannot be written. None vanishes without a trace. */
public final class BadRecords {
  private static final Logger LOG = LoggerFactory.getLogger(BadRecords.class);
  private static final int MAX_ID_CHARS = 200;

  private final @Nullable ErrantRecordReporter reporter;
  private final SinkConfig.OnMalformed behavior;
  private final boolean dropsInvalid;
  private final boolean reportsRows;
  private final SinkMetrics metrics;

  public BadRecords(
      @Nullable ErrantRecordReporter reporter, SinkConfig config, SinkMetrics metrics) {
    this.reporter = reporter;
    // A reporter that only logs fails the task too, which nobody has asked for.
    reportsRows = config.namesErrorHandling();
    behavior = config.onMalformed();
    dropsInvalid = config.dropsInvalid();
    this.metrics = metrics;
  }

  /** Whether a write must keep its record, in case it is refused. */
  public boolean needsRecords() {
    return reporter != null;
  }

  public void report(SinkRecord record, String reason) {
    report(
        record,
        describe(Write.partitionOf(record), record.originalKafkaOffset(), record.key(), reason),
        dropsInvalid);
  }

  public void report(Write write, String reason) {
    String message = describe(write.partition(), write.offset(), write.id(), reason);
    Origin origin = write.origin();
    if (origin != null
        && behavior == SinkConfig.OnMalformed.RETRY
        && !(reporter != null && reportsRows)) {
      metrics.rejected.increment();
      LOG.warn("{} It is set aside until its row or the mapping changes.", message);
    } else {
      report(write.record(), message, dropsInvalid && origin != null && origin.problem() != null);
    }
  }

  private static String describe(
      TopicPartition partition, long offset, @Nullable Object id, String reason) {
    String idText = String.valueOf(id);
    return "Cannot write the record at topic %s, partition %d, offset %d, id '%s': %s"
        .formatted(
            partition.topic(),
            partition.partition(),
            offset,
            idText.length() > MAX_ID_CHARS ? idText.substring(0, MAX_ID_CHARS) + "..." : idText,
            reason);
  }

  private void report(@Nullable SinkRecord record, String message, boolean tolerated) {
    metrics.rejected.increment();
    metrics.dropped.increment();
    if (reporter != null) {
      // Connect waits for the report before it commits an offset.
      var unused = reporter.report(Objects.requireNonNull(record), new DataException(message));
    } else if (!behavior.goesOn() && !tolerated) {
      throw new DataException(
          message
              + "\nTo set such records aside and go on, set errors.tolerance=all and"
              + " errors.deadletterqueue.topic.name.");
    }
    if (behavior == SinkConfig.OnMalformed.IGNORE) {
      LOG.debug("{}", message);
    } else {
      LOG.warn("{}", message);
    }
  }
}
