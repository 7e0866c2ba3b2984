package io.rowsync.source.sync;

import io.rowsync.source.sweep.Lane;
import io.rowsync.source.sweep.TimeShare;
import io.rowsync.time.Time;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.connect.source.SourceRecord;

/** Gives the definitions turns at one lane of the sweep, within the lane's share of time. */
final class Sweeper {
  /** Long enough for a small table's whole pass, and short enough not to delay a live change. */
  private static final long TURN_NANOS = TimeUnit.MILLISECONDS.toNanos(15);

  /** A pass that a feed asked for gets this many times the share. */
  private static final int URGENT_SPEED = 5;

  private final Lane lane;
  private final List<DocumentSync> documents;
  private final Time time;
  private final TimeShare share;
  private int next;

  Sweeper(Lane lane, List<DocumentSync> documents, Time time, int timePercent) {
    this.lane = lane;
    this.documents = documents;
    this.time = time;
    this.share = new TimeShare(time, timePercent);
  }

  /** Tells whether there was anything to do. */
  boolean takeTurn(List<SourceRecord> records) {
    if (!share.hasTime()) {
      return false;
    }
    long start = time.nanos();
    long now = time.millis();
    for (int i = 0; i < documents.size(); i++) {
      DocumentSync document = documents.get(next);
      next = (next + 1) % documents.size();
      if (document.isSweepDue(lane, now)) {
        int speed = document.isSweepUrgent(lane) ? URGENT_SPEED : 1;
        do {
          document.sweep(lane);
        } while (time.nanos() - start < TURN_NANOS && document.isSweepDue(lane, now));
        share.spend((time.nanos() - start) / speed);
        document.drainTo(records);
        return true;
      }
    }
    return false;
  }
}
