/** Writes connector files for {@code init} and {@code import}. */
@NullMarked
package io.rowsync.cli.generate;

import org.jspecify.annotations.NullMarked;
