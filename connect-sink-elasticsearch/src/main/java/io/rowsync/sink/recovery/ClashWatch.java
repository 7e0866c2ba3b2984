package io.rowsync.sink.recovery;

import io.rowsync.sink.holders.HolderNotes;
import java.time.Duration;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Looks now and then for ids that two rows give, and clears out the notes on deleted ones. */
final class ClashWatch {
  private static final Logger LOG = LoggerFactory.getLogger(ClashWatch.class);

  /** Also how long a clash must have lasted, since a row that moves makes one for a moment. */
  private static final Duration INTERVAL = Duration.ofSeconds(10);

  private static final Duration PURGE_INTERVAL = Duration.ofHours(1);

  private final String index;
  private long lookAt = System.nanoTime();
  private long purgeAt = lookAt;
  private volatile long count;

  ClashWatch(String index) {
    this.index = index;
  }

  long count() {
    return count;
  }

  void step(HolderNotes notes, Set<String> retired) {
    long now = System.nanoTime();
    if (now - lookAt >= 0) {
      lookAt = now + INTERVAL.toNanos();
      HolderNotes.Clashes clashes = notes.clashes(retired, INTERVAL, 1);
      if (clashes.count() > count) {
        LOG.warn(
            "Index '{}' has {} ids that several rows give. {} {}",
            index,
            clashes.count(),
            clashes.examples().get(0),
            HolderNotes.ADVICE);
      }
      count = clashes.count();
    }
    if (now - purgeAt >= 0 && !notes.purge()) {
      purgeAt = now + PURGE_INTERVAL.toNanos();
    }
  }
}
