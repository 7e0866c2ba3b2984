/** Clocks and schedules. */
@NullMarked
package io.rowsync.source.time;

import org.jspecify.annotations.NullMarked;
