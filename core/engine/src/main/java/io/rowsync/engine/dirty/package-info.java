/** Changes that have been noticed and not yet sent, and the positions that wait for them. */
@NullMarked
package io.rowsync.engine.dirty;

import org.jspecify.annotations.NullMarked;
