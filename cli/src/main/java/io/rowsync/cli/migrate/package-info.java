/** {@code rowsync import}: writes connector files from those of other tools. */
@NullMarked
package io.rowsync.cli.migrate;

import org.jspecify.annotations.NullMarked;
