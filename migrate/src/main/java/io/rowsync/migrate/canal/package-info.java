/** Imports the files of Canal's adapter and of its server. */
@NullMarked
package io.rowsync.migrate.canal;

import org.jspecify.annotations.NullMarked;
