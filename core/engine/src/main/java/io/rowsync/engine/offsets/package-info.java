/** What a task keeps in Connect's offsets. */
@NullMarked
package io.rowsync.engine.offsets;

import org.jspecify.annotations.NullMarked;
