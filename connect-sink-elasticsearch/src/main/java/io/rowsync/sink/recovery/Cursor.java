package io.rowsync.sink.recovery;

import static java.util.Objects.requireNonNullElse;

import java.util.Collection;
import java.util.NavigableSet;
import java.util.TreeSet;

/**
 * Where a task is in one partition, and where it should go.
 *
 * <p>A rewind reads on from an earlier offset as if nothing had come after it. A detour picks some
 * earlier records, passes over the others, and returns. If a detour is cut short, what follows is a
 * rewind, which costs time and loses nothing.
 */
final class Cursor {
  static final long UNKNOWN = -1;

  /** Reading so many records takes about as long as a seek. */
  private static final long SHORT_GAP = 5000;

  private long start = UNKNOWN;
  private long next = UNKNOWN;
  private long done = UNKNOWN;
  private long furthest;
  private long seek = UNKNOWN;
  private boolean awaitsSeek;
  private boolean isBack;

  /** The lowest offset that a detour can still meet; unknown if there is none. */
  private long detour = UNKNOWN;

  private final NavigableSet<Long> wanted = new TreeSet<>();

  /** Where this task began to read. */
  synchronized long start() {
    return start;
  }

  synchronized long next() {
    return next;
  }

  /** The offset before which the index lacks nothing. */
  synchronized long done() {
    return done;
  }

  synchronized boolean isOnDetour() {
    return detour != UNKNOWN;
  }

  synchronized boolean awaitsSeek() {
    return awaitsSeek;
  }

  /** Whether it is back at the furthest place where it has been. */
  synchronized boolean hasReturned() {
    return !awaitsSeek && detour == UNKNOWN && isBack;
  }

  /** Whether a record is the next in turn, and not one that a detour passes. */
  synchronized boolean isInTurn(long offset) {
    if (start == UNKNOWN) {
      start = offset;
      done = offset;
    }
    // Below the detour, the consumer has started over, as in a topic that was made anew.
    if (detour != UNKNOWN && offset >= detour && offset < next) {
      detour = offset + 1 < next ? offset + 1 : UNKNOWN;
      isBack = false;
      return false;
    }
    if (offset < next) {
      furthest = 0;
    }
    detour = UNKNOWN;
    next = offset + 1;
    return true;
  }

  /** Call between two batches. */
  synchronized void rewind(long offset) {
    if (offset < next) {
      leaveFor(offset);
      next = offset;
      done = Math.min(done, offset);
      detour = UNKNOWN;
    }
  }

  /** Call between two batches. Offsets that have yet to come are left out. */
  synchronized void visit(Collection<Long> offsets) {
    wanted.clear();
    offsets.stream().filter(offset -> offset >= 0 && offset < next).forEach(wanted::add);
    if (!wanted.isEmpty()) {
      detour = wanted.first();
      leaveFor(detour);
    }
  }

  /** For when no record comes where one was expected. */
  synchronized void giveUp() {
    furthest = Math.min(furthest, next);
    if (detour != UNKNOWN) {
      detour = UNKNOWN;
      leaveFor(next);
    }
  }

  /** Call before each batch, by when Connect has made the seek that it was asked for. */
  synchronized void beginBatch() {
    awaitsSeek = false;
  }

  /** Call after each batch. Unknown if the consumer should just read on. */
  synchronized long takeSeek() {
    if (seek == UNKNOWN && detour != UNKNOWN) {
      // Connect takes a seek for a commit. It makes a real one only if a record follows.
      long goal = requireNonNullElse(wanted.ceiling(detour), next - 1);
      if (goal - detour > SHORT_GAP) {
        detour = goal;
        leaveFor(goal);
      }
    }
    long taken = seek;
    seek = UNKNOWN;
    return taken;
  }

  /**
   * The offset to commit.
   *
   * @param consumed Connect's, which also counts the records that a transform has dropped
   * @param unfinished of the first record that has not been dealt with
   */
  synchronized long committable(long consumed, long unfinished) {
    if (start == UNKNOWN) {
      start = consumed;
    }
    if (!awaitsSeek && consumed >= next) {
      next = consumed;
      detour = UNKNOWN;
    }
    done = Math.min(next, unfinished);
    isBack = done >= furthest;
    return Math.min(consumed, done);
  }

  private void leaveFor(long offset) {
    furthest = Math.max(furthest, next);
    seek = offset;
    awaitsSeek = true;
    isBack = false;
  }
}
