package io.rowsync.source.sync;

import io.rowsync.record.EntryHeader;
import io.rowsync.record.HeartbeatRecord;
import io.rowsync.record.TypesHeader;
import io.rowsync.source.ledger.Entry;
import io.rowsync.time.Time;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.header.ConnectHeaders;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** One definition's records on their way to Connect. */
final class Outbox {
  private record Pending(Entry entry, @Nullable Struct value, String types) {}

  private final Output output;
  private final Map<String, String> partition;
  private final List<Pending> pending = new ArrayList<>();
  private final SyncSettings settings;
  private final Time time;
  private Map<String, Object> lastOffset;
  private long lastOffsetAt;
  private Map<String, Object> report = Map.of();

  Outbox(String document, Output output, Progress stored, SyncSettings settings, Time time) {
    this.settings = settings;
    this.time = time;
    this.lastOffsetAt = time.millis();
    this.output = output;
    this.partition = Progress.partition(document);
    this.lastOffset = stored.toOffset();
  }

  void addDocument(Entry entry, Struct value, String types) {
    pending.add(new Pending(entry, value, types));
  }

  void addDelete(Entry entry) {
    pending.add(new Pending(entry, null, ""));
  }

  boolean isEmpty() {
    return pending.isEmpty();
  }

  long lastVersion() {
    return pending.get(pending.size() - 1).entry().version();
  }

  /**
   * Only the last record carries the progress: Connect stores it once all before it are written.
   */
  void drainTo(List<SourceRecord> records, Progress progress) {
    for (int i = 0; i < pending.size(); i++) {
      if (i == pending.size() - 1) {
        lastOffset = offset(progress);
        lastOffsetAt = time.millis();
      }
      Pending next = pending.get(i);
      ConnectHeaders headers = new ConnectHeaders();
      headers.add(EntryHeader.NAME, next.entry().toHeader(), Schema.STRING_SCHEMA);
      if (next.value() != null) {
        headers.add(TypesHeader.NAME, next.types(), Schema.STRING_SCHEMA);
      }
      records.add(
          new EntryRecord(next.entry(), output, partition, lastOffset, next.value(), headers));
    }
    pending.clear();
  }

  /** Offsets travel only on records, so while there are none, an empty one goes to a side topic. */
  void addHeartbeatIfDue(List<SourceRecord> records, Progress progress) {
    SyncSettings.Heartbeat heartbeat = settings.heartbeat();
    if (heartbeat == null || time.millis() - lastOffsetAt < heartbeat.intervalMillis()) {
      return;
    }
    lastOffsetAt = time.millis();
    if (!offset(progress).equals(lastOffset)) {
      addHeartbeat(records, progress);
    }
  }

  /** News goes out at once, and with every later offset. */
  void addReport(List<SourceRecord> records, Progress progress, Report latest) {
    if (!latest.toOffset().equals(report)) {
      report = latest.toOffset();
      addHeartbeat(records, progress);
    }
  }

  private void addHeartbeat(List<SourceRecord> records, Progress progress) {
    SyncSettings.Heartbeat heartbeat = settings.heartbeat();
    if (heartbeat != null) {
      lastOffset = offset(progress);
      records.add(
          HeartbeatRecord.of(partition, lastOffset, heartbeat.topic(), settings.connectorName()));
    }
  }

  private Map<String, Object> offset(Progress progress) {
    Map<String, Object> offset = progress.toOffset();
    offset.putAll(report);
    return offset;
  }
}
