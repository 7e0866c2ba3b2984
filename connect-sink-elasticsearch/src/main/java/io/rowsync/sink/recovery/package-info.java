/** Finds what an index lacks of its topics, and has it read again. */
@NullMarked
package io.rowsync.sink.recovery;

import org.jspecify.annotations.NullMarked;
