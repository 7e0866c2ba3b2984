package io.rowsync.source.sync;

import io.rowsync.source.feed.ChangeFeed;
import io.rowsync.source.feed.DirtyKeys;
import io.rowsync.source.feed.Stillness;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * The feeds of one definition.
 *
 * @param seeEverything whether they report every change, so that the sweep is only a safety net
 */
record Feeds(List<ChangeFeed> all, boolean seeEverything, Stillness stillness) {
  static final Feeds NONE = new Feeds(List.of(), false, Stillness.UNKNOWN);

  void start(Map<String, String> positions, long now) throws SQLException {
    for (ChangeFeed feed : all) {
      feed.start(positions.get(feed.name()), now);
    }
  }

  long dueAt(boolean mayRepeat) {
    long dueAt = Long.MAX_VALUE;
    for (ChangeFeed feed : all) {
      dueAt = Math.min(dueAt, feed.dueAt(mayRepeat));
    }
    return dueAt;
  }

  /** Polls those that are due, and tells whether there were any. */
  boolean poll(DirtyKeys dirty, boolean mayRepeat, long now) throws SQLException {
    boolean polled = false;
    for (ChangeFeed feed : all) {
      if (now >= feed.dueAt(mayRepeat)) {
        feed.poll(dirty, mayRepeat, now);
        polled = true;
      }
    }
    return polled;
  }

  boolean areBehind() {
    return all.stream().anyMatch(ChangeFeed::isBehind);
  }

  Map<String, String> positions() {
    return all.stream().collect(Collectors.toMap(ChangeFeed::name, ChangeFeed::position));
  }
}
