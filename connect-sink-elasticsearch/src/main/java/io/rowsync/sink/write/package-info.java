/** What a record becomes: an index, an id, a routing and JSON. Nothing here makes a request. */
@NullMarked
package io.rowsync.sink.write;

import org.jspecify.annotations.NullMarked;
