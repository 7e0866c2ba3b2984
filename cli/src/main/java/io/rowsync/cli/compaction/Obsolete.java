package io.rowsync.cli.compaction;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.rowsync.cli.spill.Spill;
import io.rowsync.record.EntryHeader;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.record.internal.Record;
import org.apache.kafka.common.utils.Utils;

/**
 * Finds the records of a partition that can go. The index keeps an id's highest version, so a
 * record that outranks the latest one of its key stays, for the source to find and answer.
 */
final class Obsolete implements AutoCloseable {
  /** What is known of the record with this number, counted from 0. */
  private record Seen(String id, int number, long version, boolean mayGo, boolean hasExpired)
      implements Spill.Item {
    @Override
    public Object[] toRecord() {
      return new Object[] {id, number, version, mayGo, hasExpired};
    }

    static Seen read(Object[] record) {
      return new Seen(
          (String) record[0],
          (int) record[1],
          (long) record[2],
          (boolean) record[3],
          (boolean) record[4]);
    }
  }

  /** The records of a key so far. */
  private static final class History {
    final List<Seen> earlier = new ArrayList<>(0);
    Seen latest;

    History(Seen first) {
      latest = first;
    }
  }

  private final Spill<Seen> seen = new Spill<>(Seen::read);
  private final long keepsAllSince;
  private final long keepsDeletesSince;
  private final long firstUnread;
  private int count;

  /** Both times are those of records. No delete expires from the first unread offset on. */
  Obsolete(long keepsAllSince, long keepsDeletesSince, long firstUnread) {
    this.firstUnread = firstUnread;
    this.keepsAllSince = keepsAllSince;
    this.keepsDeletesSince = keepsDeletesSince;
  }

  /** Takes the partition's next record. */
  void add(Record record) {
    if (record.hasKey()) {
      seen.add(
          new Seen(
              new String(Utils.toArray(record.key()), ISO_8859_1),
              count,
              version(record),
              record.timestamp() < keepsAllSince,
              !record.hasValue()
                  && record.timestamp() < keepsDeletesSince
                  && record.offset() < firstUnread));
    }
    count = Math.incrementExact(count);
  }

  /** Their numbers. The very last record stays, since readers wait to reach its offset. */
  BitSet find(Runnable checkWanted) {
    BitSet obsolete = new BitSet(count);
    for (int part = 0; part < Spill.PARTS; part++) {
      checkWanted.run();
      Map<String, History> keys = new HashMap<>();
      seen.read(
          part,
          next -> {
            History history = keys.putIfAbsent(next.id(), new History(next));
            if (history != null) {
              replace(history, next, obsolete);
            }
          });
      for (History history : keys.values()) {
        Seen latest = history.latest;
        if (latest.hasExpired() && history.earlier.isEmpty() && latest.number() < count - 1) {
          obsolete.set(latest.number());
        }
      }
    }
    return obsolete;
  }

  private static void replace(History history, Seen next, BitSet obsolete) {
    history.earlier.add(history.latest);
    history.latest = next;
    // Those that stay for their age are the newest, so there is no use in looking past the first.
    for (var older = history.earlier.iterator(); older.hasNext(); ) {
      Seen one = older.next();
      if (!one.mayGo()) {
        return;
      }
      if (one.version() <= next.version()) {
        obsolete.set(one.number());
        older.remove();
      }
    }
  }

  /** 0 for a record of another producer. */
  private static long version(Record record) {
    for (Header header : record.headers()) {
      if (header.key().equals(EntryHeader.NAME) && header.value() != null) {
        return EntryHeader.payload(header.value()).getLong();
      }
    }
    return 0;
  }

  @Override
  public void close() {
    seen.close();
  }
}
