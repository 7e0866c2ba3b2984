package io.rowsync.engine.sync;

import io.rowsync.documents.plan.Plan;
import io.rowsync.engine.feed.Capture;
import io.rowsync.engine.feed.ChangeFeed;
import java.util.Map;
import java.util.stream.Collectors;

/** A definition under one plan. The steps that began under an earlier one have no effect. */
record Planned(Plan plan, Capture.Following following, Sender sender) {
  Map<String, String> positions() {
    return following.feeds().stream()
        .collect(Collectors.toMap(ChangeFeed::name, ChangeFeed::position));
  }
}
