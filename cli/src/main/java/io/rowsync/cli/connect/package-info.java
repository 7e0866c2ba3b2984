/** Reaches a Connect cluster, or the worker inside a running {@code rowsync run}. */
@NullMarked
package io.rowsync.cli.connect;

import org.jspecify.annotations.NullMarked;
