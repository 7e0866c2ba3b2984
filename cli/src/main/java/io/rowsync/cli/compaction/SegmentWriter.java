package io.rowsync.cli.compaction;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.MemoryRecordsBuilder;
import org.apache.kafka.common.record.internal.Record;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.apache.kafka.storage.internals.log.LogSegment;
import org.jspecify.annotations.Nullable;

/** Fills a new segment, and gathers single records into batches that compress well. */
final class SegmentWriter {
  /** Before compression. */
  private static final int BATCH_BYTES = 256 << 10;

  private static final int LEAST_COMPRESSED_BYTES = 16 << 10;

  private final LogSegment segment;
  private final ByteBuffer buffer = ByteBuffer.allocate(BATCH_BYTES);
  private @Nullable MemoryRecordsBuilder gathered;
  private long lastOffset;

  SegmentWriter(LogSegment segment) {
    this.segment = segment;
  }

  static boolean compressesWell(RecordBatch batch) {
    return batch.isCompressed() && batch.sizeInBytes() >= LEAST_COMPRESSED_BYTES;
  }

  void add(RecordBatch batch) throws IOException {
    endBatch();
    ByteBuffer copy = ByteBuffer.allocate(batch.sizeInBytes());
    batch.writeTo(copy);
    segment.append(batch.lastOffset(), MemoryRecords.readableRecords(copy.flip()));
  }

  void add(Record record) throws IOException {
    if (gathered != null
        && gathered.uncompressedBytesWritten() + record.sizeInBytes() > BATCH_BYTES) {
      endBatch();
    }
    if (gathered == null) {
      gathered =
          MemoryRecords.builder(
              buffer.clear(),
              RecordBatch.CURRENT_MAGIC_VALUE,
              Compression.lz4().build(),
              TimestampType.CREATE_TIME,
              record.offset(),
              RecordBatch.NO_TIMESTAMP,
              // Its records may be of several starts of the broker.
              RecordBatch.NO_PARTITION_LEADER_EPOCH);
    }
    lastOffset = record.offset();
    gathered.appendWithOffset(lastOffset, record);
  }

  /** Puts all on the disk. */
  void finish() throws IOException {
    endBatch();
    segment.onBecomeInactiveSegment();
    segment.flush();
  }

  private void endBatch() throws IOException {
    if (gathered != null) {
      segment.append(lastOffset, gathered.build());
      gathered = null;
    }
  }
}
