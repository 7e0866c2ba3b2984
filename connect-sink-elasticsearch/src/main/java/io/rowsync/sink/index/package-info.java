/** Creates indices and maps fields before their documents are written. */
@NullMarked
package io.rowsync.sink.index;

import org.jspecify.annotations.NullMarked;
