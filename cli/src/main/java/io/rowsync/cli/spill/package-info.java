/** Groups more items by id than fit in memory. */
@NullMarked
package io.rowsync.cli.spill;

import org.jspecify.annotations.NullMarked;
