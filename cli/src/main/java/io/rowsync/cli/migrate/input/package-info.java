/** What the importers share: reading files with their line numbers, and reporting on them. */
@NullMarked
package io.rowsync.cli.migrate.input;

import org.jspecify.annotations.NullMarked;
