/** The generated tables, and the check that an index equals them. */
@NullMarked
package io.rowsync.bench.data;

import org.jspecify.annotations.NullMarked;
