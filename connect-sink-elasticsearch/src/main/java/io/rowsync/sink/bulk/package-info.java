/** The queue of writes, and the senders that empty it in bulk requests. */
@NullMarked
package io.rowsync.sink.bulk;

import org.jspecify.annotations.NullMarked;
