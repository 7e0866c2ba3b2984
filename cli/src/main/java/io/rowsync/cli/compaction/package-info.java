/** Keeps the topics of {@code rowsync run} near the size of their documents. */
@NullMarked
package io.rowsync.cli.compaction;

import org.jspecify.annotations.NullMarked;
