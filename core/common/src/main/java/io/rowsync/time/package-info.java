/** The clocks. */
@NullMarked
package io.rowsync.time;

import org.jspecify.annotations.NullMarked;
