package io.rowsync.engine.dirty;

import io.rowsync.engine.scheduler.Job;
import io.rowsync.engine.scheduler.Job.Priority;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The keys waiting to be built, in two queues: live ones, and the backlog. A key named many times
 * is built once; one that is named while it is being built is built again.
 */
public final class DirtyKeys {
  private final Map<String, DirtyKey> live = new LinkedHashMap<>();
  private final Map<String, DirtyKey> backlog = new LinkedHashMap<>();
  private final Map<String, DirtyKey> delayed = new LinkedHashMap<>();
  private long delayedUntil = Job.NEVER;
  private int fromWalks;
  private int taken;

  public void add(String key) {
    put(new DirtyKey(key, Priority.BACKGROUND));
  }

  public void addFromWalk(String key, boolean isRepair) {
    put(fromWalk(key, isRepair));
  }

  /** Adds a key that a read has met, and could not settle. */
  public void addUnsettled(String key, boolean isRepair, Set<DirtyKey.Rival> rivals) {
    put(urgent(fromWalk(key, isRepair), rivals));
  }

  /** Walks wait for their keys, which bounds memory and keeps a load's progress true. */
  public boolean hasKeysFromWalks() {
    return fromWalks > 0;
  }

  /**
   * Takes the oldest keys that are due. Each must come back to {@link #done} or {@link #putBack}.
   */
  public Map<String, DirtyKey> take(Priority priority, int count) {
    Map<String, DirtyKey> some = new LinkedHashMap<>();
    for (var keys = queue(priority).values().iterator(); keys.hasNext() && some.size() < count; ) {
      DirtyKey next = keys.next();
      some.put(next.key, next);
      keys.remove();
    }
    taken += some.size();
    return some;
  }

  public void done(DirtyKey dirty) {
    taken--;
    fromWalks -= dirty.isFromWalk ? 1 : 0;
    if (dirty.checkpoint != null) {
      dirty.checkpoint.release();
    }
  }

  public void putBack(DirtyKey dirty) {
    taken--;
    put(dirty);
  }

  public void readAgain(DirtyKey dirty, Set<DirtyKey.Rival> rivals, long notBefore) {
    dirty.notBefore = notBefore;
    putBack(urgent(dirty, rivals));
  }

  void put(DirtyKey dirty) {
    DirtyKey earlier = live.remove(dirty.key);
    earlier = earlier != null ? earlier : delayed.remove(dirty.key);
    if (earlier != null) {
      // Or a key that is named all the time would be put off for ever.
      dirty.notBefore = earlier.notBefore;
    } else {
      earlier = backlog.remove(dirty.key);
    }
    if (earlier != null) {
      merge(earlier, dirty);
    }
    if (dirty.notBefore == Job.NOW) {
      queue(dirty.priority).put(dirty.key, dirty);
    } else {
      delayed.put(dirty.key, dirty);
      delayedUntil = Math.min(delayedUntil, dirty.notBefore);
    }
  }

  /** Moves the keys whose time has come to their queues, and tells when the next one's does. */
  long advance(long now) {
    if (now >= delayedUntil) {
      delayedUntil = Job.NEVER;
      List<DirtyKey> all = List.copyOf(delayed.values());
      delayed.clear();
      for (DirtyKey dirty : all) {
        dirty.notBefore = dirty.notBefore <= now ? Job.NOW : dirty.notBefore;
        put(dirty);
      }
    }
    return delayedUntil;
  }

  public boolean hasDue(Priority priority) {
    return !queue(priority).isEmpty();
  }

  boolean hasDelayed() {
    return delayedUntil != Job.NEVER;
  }

  boolean isBehind() {
    return taken > 0 || !live.isEmpty() || !backlog.isEmpty();
  }

  /** In the background, a busy row would be overtaken by its own live builds for ever. */
  private static DirtyKey urgent(DirtyKey dirty, Set<DirtyKey.Rival> rivals) {
    dirty.priority = Priority.LIVE;
    dirty.addRivals(rivals);
    return dirty;
  }

  private DirtyKey fromWalk(String key, boolean isRepair) {
    DirtyKey dirty = new DirtyKey(key, Priority.BACKGROUND);
    dirty.isFromWalk = true;
    dirty.isRepair = isRepair;
    fromWalks++;
    return dirty;
  }

  private void merge(DirtyKey earlier, DirtyKey into) {
    fromWalks -= earlier.isFromWalk && into.isFromWalk ? 1 : 0;
    into.isFromWalk |= earlier.isFromWalk;
    into.isRepair &= earlier.isRepair;
    into.priority = earlier.priority == Priority.LIVE ? Priority.LIVE : into.priority;
    into.addRivals(earlier.rivals);
    Checkpoints.Checkpoint one = earlier.checkpoint;
    Checkpoints.Checkpoint other = into.checkpoint;
    // Checkpoints are reached in order, so holding the older holds both.
    boolean isOlder = other == null || (one != null && one.number < other.number);
    into.checkpoint = isOlder ? one : other;
    if (one != null && other != null) {
      (isOlder ? other : one).release();
    }
  }

  private Map<String, DirtyKey> queue(Priority priority) {
    return priority == Priority.LIVE ? live : backlog;
  }
}
