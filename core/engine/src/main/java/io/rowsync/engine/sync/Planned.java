package io.rowsync.engine.sync;

import io.rowsync.documents.plan.Plan;
import io.rowsync.engine.feed.Capture;
import io.rowsync.engine.feed.ChangeFeed;
import java.util.HashMap;
import java.util.Map;

/** A definition under one plan. The steps that began under an earlier one have no effect. */
record Planned(Plan plan, Capture.Following following, Sender sender) {
  Map<String, String> positions() {
    Map<String, String> positions = new HashMap<>();
    for (ChangeFeed feed : following.feeds()) {
      String position = feed.position();
      if (position != null) {
        positions.put(feed.name(), position);
      }
    }
    return positions;
  }
}
