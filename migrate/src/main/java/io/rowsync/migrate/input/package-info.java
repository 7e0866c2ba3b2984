/** What the importers share: reading files with their line numbers, and reporting on them. */
@NullMarked
package io.rowsync.migrate.input;

import org.jspecify.annotations.NullMarked;
