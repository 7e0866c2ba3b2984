package io.rowsync.engine.dirty;

import io.rowsync.engine.scheduler.Job;
import java.util.HashMap;
import java.util.Map;

/**
 * Puts off keys that keep changing to the end of a short window, so one write covers many changes.
 */
final class HotKeys {
  static final long WINDOW_MILLIS = 250;

  /** An insert that is updated right away is not yet a hot row. */
  private static final int CHANGES_LET_THROUGH = 2;

  /** With fewer further changes in a window, a delay would save next to nothing. */
  private static final int WORTH_WAITING = 8;

  private static final int MOST_KEYS_COUNTED = 10_000;

  private static final class Window {
    final Map<String, Integer> changes = new HashMap<>();
    int furtherChanges;
  }

  private Window previous = new Window();
  private Window current = new Window();
  private long endsAt = Job.NOW;

  /** Counts a change to the key, and tells when to build it. */
  long notBefore(String key, long now) {
    if (now >= endsAt) {
      previous = now - WINDOW_MILLIS < endsAt ? current : new Window();
      current = new Window();
      endsAt = now + WINDOW_MILLIS;
    }
    if (current.changes.size() >= MOST_KEYS_COUNTED && !current.changes.containsKey(key)) {
      return Job.NOW;
    }
    int changes = current.changes.merge(key, 1, Integer::sum);
    if (changes + previous.changes.getOrDefault(key, 0) <= CHANGES_LET_THROUGH) {
      return Job.NOW;
    }
    current.furtherChanges++;
    return current.furtherChanges + previous.furtherChanges > WORTH_WAITING ? endsAt : Job.NOW;
  }
}
