package io.rowsync.source.feed;

import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Names the keys of documents that may have changed. Times are monotonic milliseconds. */
public interface ChangeFeed {
  /** The name under which the position is stored. */
  String name();

  /** Takes up a stored position. With none, the feed starts from the present. */
  void start(@Nullable String position, long now) throws SQLException;

  /** When {@link #poll} next has something to do. */
  long dueAt(boolean mayRepeat);

  /**
   * Adds a bounded number of keys.
   *
   * @param mayRepeat whether rebuilds that changed nothing are being dropped yet
   */
  void poll(DirtyKeys dirty, boolean mayRepeat, long now) throws SQLException;

  /** Whether changes are known to be waiting. */
  boolean isBehind();

  /** Where to start again, once every key named so far has been sent. */
  String position();

  /**
   * It will not be polled again, and must hold no other feed up. Its successor may have started.
   */
  default void stop() {}
}
