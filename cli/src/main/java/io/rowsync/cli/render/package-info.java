/** {@code rowsync render}. */
@NullMarked
package io.rowsync.cli.render;

import org.jspecify.annotations.NullMarked;
