/** Finds rows that would overwrite each other, before any connector runs. */
@NullMarked
package io.rowsync.cli.collision;

import org.jspecify.annotations.NullMarked;
