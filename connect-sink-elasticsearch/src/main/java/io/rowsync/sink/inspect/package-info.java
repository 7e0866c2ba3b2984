/** What a sink would write, worked out without Connect, for tools that preview or mend an index. */
@NullMarked
package io.rowsync.sink.inspect;

import org.jspecify.annotations.NullMarked;
