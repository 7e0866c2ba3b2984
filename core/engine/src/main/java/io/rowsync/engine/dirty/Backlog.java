package io.rowsync.engine.dirty;

import io.rowsync.engine.feed.Changes;
import io.rowsync.engine.feed.KeyScan;
import io.rowsync.engine.feed.RowScan;
import io.rowsync.engine.feed.Tracer;
import io.rowsync.engine.scheduler.Job;
import io.rowsync.engine.scheduler.Job.Priority;
import io.rowsync.engine.scheduler.Step;
import io.rowsync.time.Time;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * All that one definition's feeds have named and that is still to be sent.
 *
 * <p>A few changed rows with a few documents are live. Anything larger becomes scans, which take
 * turns in the background and hold only a slice of their keys in memory.
 */
public final class Backlog {
  /** At some ten bytes a row. Past this, the feeds wait. */
  private static final long MOST_BYTES = 16 << 20;

  private static final int KEYS_PER_STEP = 2000;
  private static final int SCANS_PER_STEP = 100;

  private record Scan(KeyScan scan, Checkpoints.Checkpoint checkpoint, long notBefore) {}

  private final DirtyKeys keys = new DirtyKeys();
  private final HotKeys hot = new HotKeys();
  private final Checkpoints checkpoints;
  private final Time time;
  private final Deque<Scan> live = new ArrayDeque<>();
  private final Deque<Scan> background = new ArrayDeque<>();
  private final Deque<Scan> repeats = new ArrayDeque<>();

  /** Those in {@link #background} that no step has taken, so an equal one would add nothing. */
  private final Set<KeyScan> waiting = new HashSet<>();

  private long bytes;

  public Backlog(Map<String, String> storedPositions, Time time) {
    this.checkpoints = new Checkpoints(storedPositions);
    this.time = time;
  }

  public DirtyKeys keys() {
    return keys;
  }

  public void add(Tracer tracer, List<String> rowKeys) {
    int older = Math.max(0, rowKeys.size() - Changes.LIVE_ROWS);
    RowScan.of(tracer, rowKeys.subList(0, older)).forEach(this::add);
    List<String> newest = rowKeys.subList(older, rowKeys.size());
    addLive(tracer, newest, () -> RowScan.of(tracer, newest).get(0));
  }

  /** Rows that may not have changed are not worth a large fan-out. */
  public void addCandidates(Tracer tracer, List<String> rowKeys) {
    addLive(tracer, rowKeys, () -> null);
  }

  public void add(KeyScan scan) {
    enqueue(scan, checkpoints.open());
  }

  public void addRepeat(KeyScan scan, long notBefore) {
    repeats.add(hold(scan, checkpoints.open(), notBefore));
  }

  /** Notes where the feeds stand, now that they have named all before that. */
  public void checkpoint(Map<String, String> positions) {
    checkpoints.close(positions);
  }

  /** Where feeds go on that replace the present ones. */
  public Map<String, String> latestPositions() {
    return checkpoints.latest();
  }

  /** Where another task could go on. */
  public Map<String, String> safePositions() {
    return checkpoints.reached();
  }

  public void forgetPositions() {
    checkpoints.forget();
  }

  public boolean isFull() {
    return bytes > MOST_BYTES;
  }

  public boolean isHalfFull() {
    return bytes > MOST_BYTES / 2;
  }

  public boolean isBehind() {
    return keys.isBehind()
        || !live.isEmpty()
        || !background.isEmpty()
        || (!repeats.isEmpty() && repeats.getFirst().notBefore() <= time.millis());
  }

  /** When there are keys to build or scans to read. */
  public long dueAt(Priority priority, boolean mayRepeat) {
    long now = repeats.isEmpty() && !keys.hasDelayed() ? Job.NOW : time.millis();
    long dueAt = keys.advance(now);
    while (mayRepeat && !repeats.isEmpty() && repeats.getFirst().notBefore() <= now) {
      background.add(repeats.remove());
    }
    if (mayRepeat && !repeats.isEmpty()) {
      dueAt = Math.min(dueAt, repeats.getFirst().notBefore());
    }
    return hasDue(priority) ? Job.NOW : dueAt;
  }

  public boolean hasDue(Priority priority) {
    return keys.hasDue(priority) || !scans(priority).isEmpty();
  }

  /** Reads a slice of each of the next scans, until there are enough keys for a batch. */
  public Step scan(Priority priority) {
    List<Scan> next = scans(priority).stream().limit(SCANS_PER_STEP).toList();
    next.forEach(scan -> waiting.remove(scan.scan()));
    return () -> {
      List<KeyScan.Slice> slices = new ArrayList<>();
      for (int found = 0; slices.size() < next.size() && found < KEYS_PER_STEP; ) {
        KeyScan.Slice slice = next.get(slices.size()).scan().read();
        slices.add(slice);
        found += slice.keys().size();
      }
      return () -> slices.forEach(slice -> takeSlice(priority, slice));
    };
  }

  /** For when a walk has to find their keys. */
  public void dropScans(Priority priority) {
    while (!scans(priority).isEmpty()) {
      Scan dropped = scans(priority).remove();
      waiting.remove(dropped.scan());
      release(dropped);
    }
  }

  private void addLive(Tracer tracer, List<String> rowKeys, Supplier<@Nullable KeyScan> ifMany) {
    if (tracer.equals(Tracer.MAIN_TABLE)) {
      name(rowKeys, Priority.LIVE, checkpoints.open());
    } else if (!rowKeys.isEmpty()) {
      KeyScan ifFew =
          () -> {
            List<String> found = tracer.anyDocumentKeys(rowKeys, Changes.LIVE_ROWS + 1);
            return found.size() <= Changes.LIVE_ROWS
                ? new KeyScan.Slice(found, null)
                : new KeyScan.Slice(List.of(), ifMany.get());
          };
      live.add(hold(ifFew, checkpoints.open(), Job.NOW));
    }
  }

  private void takeSlice(Priority priority, KeyScan.Slice slice) {
    Scan read = scans(priority).remove();
    name(slice.keys(), priority, read.checkpoint());
    if (slice.rest() != null && priority == Priority.LIVE) {
      enqueue(slice.rest(), read.checkpoint());
    } else if (slice.rest() != null) {
      background.add(hold(slice.rest(), read.checkpoint(), Job.NOW));
    }
    release(read);
  }

  private void name(List<String> named, Priority priority, Checkpoints.Checkpoint checkpoint) {
    long now = time.millis();
    for (String key : named) {
      DirtyKey dirty = new DirtyKey(key, priority);
      dirty.notBefore = hot.notBefore(key, now);
      dirty.checkpoint = checkpoint.hold();
      keys.put(dirty);
    }
  }

  private void enqueue(KeyScan scan, Checkpoints.Checkpoint checkpoint) {
    if (waiting.add(scan)) {
      background.add(hold(scan, checkpoint, Job.NOW));
    }
  }

  private Scan hold(KeyScan scan, Checkpoints.Checkpoint checkpoint, long notBefore) {
    bytes += scan.bytes();
    return new Scan(scan, checkpoint.hold(), notBefore);
  }

  private void release(Scan scan) {
    bytes -= scan.scan().bytes();
    scan.checkpoint().release();
  }

  private Deque<Scan> scans(Priority priority) {
    return priority == Priority.LIVE ? live : background;
  }
}
