package io.rowsync.engine.sweep;

import io.rowsync.engine.scheduler.Schedule;
import org.jspecify.annotations.Nullable;

/**
 * How hard to sweep.
 *
 * @param timePercent the share of time for each kind of sweep; 0 switches the sweep off
 * @param intervalMillis the least time between the starts of two passes
 * @param loadRowsPerSecond the task's limit for passes at full speed; 0 for none
 */
public record SweepSettings(
    int timePercent, long intervalMillis, @Nullable Schedule schedule, double loadRowsPerSecond) {}
