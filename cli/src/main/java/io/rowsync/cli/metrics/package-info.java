/** Serves the metrics and the health of {@code rowsync run} over HTTP. */
@NullMarked
package io.rowsync.cli.metrics;

import org.jspecify.annotations.NullMarked;
