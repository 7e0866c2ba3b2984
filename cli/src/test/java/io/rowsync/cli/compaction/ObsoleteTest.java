package io.rowsync.cli.compaction;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowsync.record.EntryHeader;
import java.nio.ByteBuffer;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.junit.jupiter.api.Test;

class ObsoleteTest {
  private static final long OLD = 100;
  private static final long RECENT = 300;

  @Test
  void onlyTheLatestRecordOfAKeyStays() {
    assertThat(obsolete(false, write("a", 1), write("b", 2), write("a", 3), delete("b", 4, RECENT)))
        .containsExactly(0, 1);
  }

  @Test
  void aRecordOfAFastClockStaysUntilItIsOutranked() {
    assertThat(obsolete(false, write("a", 9), write("a", 1), write("a", 2))).containsExactly(1);
    assertThat(obsolete(false, write("a", 9), write("a", 1), write("a", 10))).containsExactly(0, 1);
  }

  @Test
  void anOldDeleteGoesUnlessItHidesARecordOrEndsThePartition() {
    assertThat(obsolete(false, write("a", 1), delete("a", 2, OLD), write("b", 3)))
        .containsExactly(0, 1);
    assertThat(obsolete(false, write("a", 9), delete("a", 2, OLD), write("b", 3))).isEmpty();
    assertThat(obsolete(false, write("a", 1), delete("a", 2, OLD))).containsExactly(0);
  }

  @Test
  void recentHistoryCanBeKept() {
    assertThat(obsolete(true, record("a", 1, OLD, "{}"), write("a", 2), write("a", 3)))
        .containsExactly(0);
  }

  @Test
  void anOldDeleteStaysUntilEverySinkHasReadIt() {
    SimpleRecord[] records = {delete("a", 1, OLD), delete("b", 2, OLD), write("c", 3)};

    assertThat(obsolete(false, 0, records)).isEmpty();
    assertThat(obsolete(false, 1, records)).containsExactly(0);
  }

  private static int[] obsolete(boolean keepsRecent, SimpleRecord... records) {
    return obsolete(keepsRecent, Long.MAX_VALUE, records);
  }

  private static int[] obsolete(boolean keepsRecent, long firstUnread, SimpleRecord... records) {
    try (var obsolete = new Obsolete(keepsRecent ? RECENT : Long.MAX_VALUE, RECENT, firstUnread)) {
      MemoryRecords.withRecords(Compression.NONE, records).records().forEach(obsolete::add);
      return obsolete.find(() -> {}).stream().toArray();
    }
  }

  private static SimpleRecord write(String key, long version) {
    return record(key, version, RECENT, "{}");
  }

  private static SimpleRecord delete(String key, long version, long time) {
    return record(key, version, time, "");
  }

  private static SimpleRecord record(String key, long version, long time, String value) {
    String entry = EntryHeader.encode(ByteBuffer.allocate(9).putLong(version).array());
    return new SimpleRecord(
        time,
        key.getBytes(UTF_8),
        value.isEmpty() ? null : value.getBytes(UTF_8),
        new Header[] {new RecordHeader(EntryHeader.NAME, entry.getBytes(UTF_8))});
  }
}
