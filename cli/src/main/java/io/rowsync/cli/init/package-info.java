/** {@code rowsync init}: proposes connector files from a database's tables. */
@NullMarked
package io.rowsync.cli.init;

import org.jspecify.annotations.NullMarked;
