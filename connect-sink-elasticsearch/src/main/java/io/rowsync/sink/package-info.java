/** The sink: records become writes, which wait in a queue that senders empty in bulk. */
@NullMarked
package io.rowsync.sink;

import org.jspecify.annotations.NullMarked;
