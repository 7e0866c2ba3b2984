package io.rowsync.engine.dirty;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;

/** The feeds' positions. Each can be stored once all that was named before it has been sent. */
final class Checkpoints {
  /** Counts what was named since the checkpoint before, and is still to be sent. */
  static final class Checkpoint {
    final long number;
    private int pending;
    private Map<String, String> positions = Map.of();

    private Checkpoint(long number) {
      this.number = number;
    }

    Checkpoint hold() {
      pending++;
      return this;
    }

    void release() {
      pending--;
    }
  }

  private final Deque<Checkpoint> closed = new ArrayDeque<>();
  private Checkpoint open = new Checkpoint(0);
  private Map<String, String> reached;

  Checkpoints(Map<String, String> stored) {
    reached = stored;
  }

  /** The one that what is named now belongs to. */
  Checkpoint open() {
    return open;
  }

  void close(Map<String, String> positions) {
    // Behind a long backlog, only those that still wait for something need their own place.
    while (!closed.isEmpty() && closed.getLast().pending == 0) {
      closed.removeLast();
    }
    open.positions = positions;
    closed.add(open);
    open = new Checkpoint(open.number + 1);
  }

  Map<String, String> reached() {
    while (!closed.isEmpty() && closed.getFirst().pending == 0) {
      reached = closed.removeFirst().positions;
    }
    return reached;
  }

  Map<String, String> latest() {
    return closed.isEmpty() ? reached : closed.getLast().positions;
  }

  void forget() {
    closed.clear();
    reached = Map.of();
  }
}
