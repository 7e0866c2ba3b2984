/** How commands fail, log and show progress. */
@NullMarked
package io.rowsync.cli.terminal;

import org.jspecify.annotations.NullMarked;
