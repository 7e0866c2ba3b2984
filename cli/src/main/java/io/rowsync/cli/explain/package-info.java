/** {@code rowsync explain}: why one document is stale, missing or still there. */
@NullMarked
package io.rowsync.cli.explain;

import org.jspecify.annotations.NullMarked;
