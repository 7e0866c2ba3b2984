package io.rowsync.cli.compaction;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.apache.kafka.common.record.internal.Record;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.apache.kafka.common.utils.internals.BufferSupplier;
import org.apache.kafka.storage.internals.log.LogSegment;
import org.apache.kafka.storage.internals.log.UnifiedLog;

/**
 * Rewrites one partition up to its present end, without its obsolete records. The others keep their
 * offsets. Segments are swapped as Kafka's cleaner swaps them, so a kill loses nothing.
 */
final class Compaction {
  @FunctionalInterface
  private interface Visitor {
    void visit(Record record) throws IOException;
  }

  private final UnifiedLog partition;
  private final boolean keepsRecent;
  private final long firstUnread;
  private final Runnable checkWanted;
  private final BufferSupplier buffers = BufferSupplier.create();
  private int nextNumber;

  /** To give up, {@code checkWanted} throws a {@link CancellationException}. */
  Compaction(UnifiedLog partition, boolean keepsRecent, long firstUnread, Runnable checkWanted) {
    this.partition = partition;
    this.keepsRecent = keepsRecent;
    this.firstUnread = firstUnread;
    this.checkWanted = checkWanted;
  }

  Baseline run() throws IOException {
    if (partition.activeSegment().size() > 0) {
      partition.roll();
    }
    long end = partition.activeSegment().baseOffset();
    List<LogSegment> segments = partition.logSegments(0, end);
    BitSet obsolete = findObsolete(segments);
    if (partition.highWatermark() < end) {
      // The partition is not open to readers yet.
      throw new CancellationException();
    }
    long bytes = 0;
    for (List<LogSegment> group : groups(segments, end)) {
      bytes += replace(group, obsolete);
    }
    return new Baseline(bytes, nextNumber - obsolete.cardinality(), end);
  }

  private BitSet findObsolete(List<LogSegment> segments) throws IOException {
    long now = System.currentTimeMillis();
    try (var obsolete =
        new Obsolete(
            keepsRecent ? now - partition.config().compactionLagMs : Long.MAX_VALUE,
            now - partition.config().deleteRetentionMs,
            firstUnread)) {
      for (LogSegment segment : segments) {
        for (RecordBatch batch : segment.log().batches()) {
          read(batch, obsolete::add);
        }
      }
      return obsolete.find(checkWanted);
    }
  }

  /** Neighbours that fit into one segment, whose offsets count from its start in 32 bits. */
  private List<List<LogSegment>> groups(List<LogSegment> segments, long end) {
    List<List<LogSegment>> groups = new ArrayList<>();
    List<LogSegment> group = List.of();
    long bytes = 0;
    for (int i = 0; i < segments.size(); i++) {
      LogSegment segment = segments.get(i);
      long next = i + 1 < segments.size() ? segments.get(i + 1).baseOffset() : end;
      bytes += segment.size();
      if (group.isEmpty()
          || bytes > partition.config().segmentSize()
          || next - group.get(0).baseOffset() > Integer.MAX_VALUE) {
        group = new ArrayList<>();
        groups.add(group);
        bytes = segment.size();
      }
      group.add(segment);
    }
    return groups;
  }

  /** Gives the size of their replacement. */
  private long replace(List<LogSegment> group, BitSet obsolete) throws IOException {
    LogSegment replacement =
        UnifiedLog.createNewCleanedSegment(
            partition.dir(), partition.config(), group.get(0).baseOffset());
    try {
      var writer = new SegmentWriter(replacement);
      for (LogSegment segment : group) {
        for (RecordBatch batch : segment.log().batches()) {
          copy(batch, obsolete, writer);
        }
      }
      writer.finish();
      checkWanted.run();
    } catch (IOException | RuntimeException e) {
      replacement.deleteIfExists();
      throw e;
    }
    partition.replaceSegments(List.of(replacement), group);
    unlinkReplaced();
    return replacement.size();
  }

  private void copy(RecordBatch batch, BitSet obsolete, SegmentWriter writer) throws IOException {
    checkWanted.run();
    int count = batch.countOrNull();
    int dropped = obsolete.get(nextNumber, nextNumber + count).cardinality();
    if (dropped == count) {
      nextNumber += count;
    } else if (dropped == 0 && SegmentWriter.compressesWell(batch)) {
      writer.add(batch);
      nextNumber += count;
    } else {
      read(
          batch,
          record -> {
            if (!obsolete.get(nextNumber++)) {
              writer.add(record);
            }
          });
    }
  }

  private void read(RecordBatch batch, Visitor visitor) throws IOException {
    checkWanted.run();
    // A new checksum must not come to vouch for damaged records.
    batch.ensureValid();
    try (var records = batch.streamingIterator(buffers)) {
      while (records.hasNext()) {
        visitor.visit(records.next());
      }
    }
  }

  /** The broker keeps them open for reads under way, and would leave them behind if it ended. */
  private void unlinkReplaced() throws IOException {
    try (var replaced = Files.newDirectoryStream(partition.dir().toPath(), "*.deleted")) {
      for (Path file : replaced) {
        Files.deleteIfExists(file);
      }
    }
  }
}
