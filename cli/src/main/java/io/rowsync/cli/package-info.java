/** The {@code rowsync} command. */
@NullMarked
package io.rowsync.cli;

import org.jspecify.annotations.NullMarked;
