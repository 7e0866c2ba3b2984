package io.rowsync.source.sync;

import io.rowsync.source.sweep.SweepSettings;
import org.jspecify.annotations.Nullable;

/**
 * What all definitions of a task share.
 *
 * @param database the URL without its options
 * @param rendering the transform and converter settings; when they change, all is sent again
 * @param graceMillis how long a lasting error is tried again before the task fails
 */
public record SyncSettings(
    String connectorName,
    String database,
    String rendering,
    boolean hasTransforms,
    boolean deletes,
    long graceMillis,
    @Nullable Heartbeat heartbeat,
    SweepSettings sweep) {

  /** Where and how often to store a position that moves while no document changes. */
  public record Heartbeat(String topic, long intervalMillis) {}
}
