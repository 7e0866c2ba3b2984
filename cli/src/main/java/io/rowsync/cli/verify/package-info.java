/** Compares indices with their queries, and mends them. */
@NullMarked
package io.rowsync.cli.verify;

import org.jspecify.annotations.NullMarked;
