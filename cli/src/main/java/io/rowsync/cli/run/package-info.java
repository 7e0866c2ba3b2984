/** Runs connector files on a broker and a worker inside this process. */
@NullMarked
package io.rowsync.cli.run;

import org.jspecify.annotations.NullMarked;
