/** Transforms of a record's fields, for the records of any connector. */
@NullMarked
package io.rowsync.transforms;

import org.jspecify.annotations.NullMarked;
