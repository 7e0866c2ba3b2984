/** Writes the documents of an index to standard output. */
@NullMarked
package io.rowsync.cli.export;

import org.jspecify.annotations.NullMarked;
