/** Decides what runs when: jobs and their steps, the pool, shares of time, and retries. */
@NullMarked
package io.rowsync.engine.scheduler;

import org.jspecify.annotations.NullMarked;
