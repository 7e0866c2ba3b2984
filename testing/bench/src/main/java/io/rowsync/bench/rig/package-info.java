/** Servers, connectors and the instruments that watch them. */
@NullMarked
package io.rowsync.bench.rig;

import org.jspecify.annotations.NullMarked;
