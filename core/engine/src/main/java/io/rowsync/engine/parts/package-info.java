/** Divides the keys of one table or query among the partitions of its topic. */
@NullMarked
package io.rowsync.engine.parts;

import org.jspecify.annotations.NullMarked;
