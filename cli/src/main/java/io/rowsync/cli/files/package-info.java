/** Reads the connector files that a command is given. */
@NullMarked
package io.rowsync.cli.files;

import org.jspecify.annotations.NullMarked;
