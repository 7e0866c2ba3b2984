package io.rowsync.engine.ledger;

import java.util.ArrayDeque;
import java.util.Deque;

/** How far one partition has been accounted for, and which offsets past that are this epoch's. */
final class PartitionTail {
  private static final int CHECKS_BEFORE_GIVING_UP = 3;

  /**
   * In a checkpoint.
   *
   * @param end no record that the ledger counts on lies at or past it
   */
  record Saved(long start, long position, long end, long highestVersion) {}

  /** Where the partition ended when the task started. */
  final long loadEnd;

  /** Consecutive offsets, up to but without {@code next}. */
  private static final class Range {
    final long first;
    long next;
    long lastVersion;

    Range(long first) {
      this.first = first;
      this.next = first;
    }
  }

  private final Deque<Range> own = new ArrayDeque<>();
  private final long start;
  private long highestVersion;
  private long position;
  private long end;
  private long lastReportedEnd;
  private long ownEnd;
  private long ownEndAtLastReport;
  private int reportsBehindOwn;
  private long lastWithoutEntry = -1;
  private boolean ownRecordLostItsEntry;
  private boolean wasTruncated;

  PartitionTail(long start, long loadEnd) {
    this.start = start;
    this.loadEnd = loadEnd;
    this.end = loadEnd;
  }

  void restore(Saved saved) {
    position = saved.position;
    highestVersion = saved.highestVersion;
  }

  /** Once the broker has lost records of this epoch, no later state of the partition will do. */
  Saved saved() {
    return new Saved(
        start,
        position,
        wasTruncated ? Long.MAX_VALUE : Math.max(position, ownEnd),
        highestVersion);
  }

  long position() {
    return position;
  }

  boolean isLoaded() {
    return position >= loadEnd;
  }

  boolean hasUnread() {
    return position < end;
  }

  void advanceTo(long next) {
    position = Math.max(position, next);
    while (!own.isEmpty() && own.getFirst().next <= position) {
      own.removeFirst();
    }
  }

  /**
   * Notes the next record's version; false if a higher one came before it. A request that the
   * producer gave up on and repeated can still land, behind the requests that followed it.
   */
  boolean pass(long version) {
    highestVersion = Math.max(highestVersion, version);
    return highestVersion == version;
  }

  /** Notes a record of this epoch. Kafka acknowledges a partition's records in order. */
  void addOwn(long offset, long version) {
    if (own.isEmpty() || own.getLast().next != offset) {
      own.addLast(new Range(offset));
    }
    own.getLast().next++;
    own.getLast().lastVersion = version;
    wasTruncated |= offset < ownEnd;
    ownEnd = offset + 1;
    end = Math.max(end, ownEnd);
    ownRecordLostItsEntry |= offset == lastWithoutEntry;
  }

  /** Steps over this epoch's own records, so that in the usual case nothing is fetched at all. */
  void skipOwn() {
    while (!own.isEmpty() && own.getFirst().first <= position) {
      pass(own.getFirst().lastVersion);
      advanceTo(own.getFirst().next);
    }
  }

  /** Notes a record without an entry header. It may come before its acknowledgement or after. */
  void addWithoutEntry(long offset) {
    lastWithoutEntry = offset;
    ownRecordLostItsEntry |=
        own.stream().anyMatch(range -> range.first <= offset && offset < range.next);
  }

  boolean ownRecordLostItsEntry() {
    return ownRecordLostItsEntry;
  }

  /** Takes the broker's end offset; false if acknowledged records keep being absent. */
  boolean report(long reportedEnd) {
    // One report late, by when this epoch's records in it have been acknowledged and are skipped.
    end = Math.max(end, lastReportedEnd);
    lastReportedEnd = reportedEnd;
    reportsBehindOwn = reportedEnd < ownEndAtLastReport ? reportsBehindOwn + 1 : 0;
    ownEndAtLastReport = ownEnd;
    return reportsBehindOwn < CHECKS_BEFORE_GIVING_UP;
  }
}
