package io.rowsync.cli.compaction;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.storage.internals.log.UnifiedLog;

/**
 * What a partition held after its last compaction. It is kept in the partition's folder, and its
 * loss only brings the next compaction forward.
 */
record Baseline(long bytes, long records, long endOffset) {
  private static final String FILE = "rowsync-baseline";
  private static final String VERSION = "1";
  private static final Pattern TEXT = Pattern.compile(VERSION + " (\\d{1,18})".repeat(3) + "\n");
  private static final Baseline NONE = new Baseline(0, 0, 0);

  /** With the copy that a compaction makes, this leaves room for writes within three times. */
  private static final double MOST_WASTE_SHARE = 1 / 3.0;

  static Baseline read(UnifiedLog partition) {
    try {
      Matcher stored = TEXT.matcher(Files.readString(file(partition)));
      return stored.matches()
          ? new Baseline(
              Long.parseLong(stored.group(1)),
              Long.parseLong(stored.group(2)),
              Long.parseLong(stored.group(3)))
          : NONE;
    } catch (IOException neverCompacted) {
      return NONE;
    }
  }

  void write(UnifiedLog partition) throws IOException {
    Files.writeString(
        file(partition), VERSION + " " + bytes + " " + records + " " + endOffset + "\n");
  }

  /** What a compaction may save. A small record, such as a delete, can replace a large one. */
  long waste(UnifiedLog partition) {
    long replaced = (partition.logEndOffset() - endOffset) * (bytes / Math.max(1, records));
    return Math.max(partition.size() - bytes, replaced);
  }

  boolean isOutgrown(UnifiedLog partition) {
    return waste(partition) > bytes * MOST_WASTE_SHARE;
  }

  private static Path file(UnifiedLog partition) {
    return partition.dir().toPath().resolve(FILE);
  }
}
