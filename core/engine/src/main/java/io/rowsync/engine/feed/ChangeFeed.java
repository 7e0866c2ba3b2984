package io.rowsync.engine.feed;

import io.rowsync.engine.scheduler.Step;
import java.sql.SQLException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Names the rows that may have changed. Its state belongs to the task's thread: queries only read
 * it. Times are monotonic milliseconds.
 */
public interface ChangeFeed {
  /** The name under which the position is stored. */
  String name();

  /** Takes up a position, or with none the present. It runs on the pool, as {@link Step#read}. */
  Runnable start(@Nullable String position, Changes changes) throws SQLException;

  /** The same, given what {@link #addPositions} has added for all feeds. */
  default Runnable resume(Map<String, String> positions, Changes changes) throws SQLException {
    return start(positions.get(name()), changes);
  }

  long dueAt();

  /** Whether it waits for another feed's step. */
  default boolean isBlocked() {
    return false;
  }

  Step poll(Changes changes, long now);

  /** How much of a poll's time counts against the share of polls. */
  default long costOf(long pollNanos) {
    return 0;
  }

  /** Whether it knows of changes that it has yet to name. */
  boolean isBehind();

  /** Whether it is passing through a mass change, and can name nothing newer before that ends. */
  default boolean isFlooded() {
    return false;
  }

  /** Where to start again, once all that it has named so far has been sent; null if anywhere. */
  @Nullable String position();

  default void addPositions(Map<String, String> positions) {
    String position = position();
    if (position != null) {
      positions.put(name(), position);
    }
  }

  /**
   * It will not be polled again, and must hold no other feed up. Its successor may have started.
   */
  default void stop() {}
}
