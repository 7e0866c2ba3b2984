package io.rowsync.engine.sweep;

import io.rowsync.engine.scheduler.Schedule;
import org.jspecify.annotations.Nullable;

/**
 * How hard to sweep.
 *
 * @param timePercent the share of time for each kind of sweep; 0 switches the sweep off
 * @param intervalMillis the least time between the starts of two passes
 */
public record SweepSettings(int timePercent, long intervalMillis, @Nullable Schedule schedule) {}
