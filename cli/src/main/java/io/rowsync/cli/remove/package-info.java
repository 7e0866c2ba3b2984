/** {@code rowsync remove}. */
@NullMarked
package io.rowsync.cli.remove;

import org.jspecify.annotations.NullMarked;
