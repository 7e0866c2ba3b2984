/** Puts connector files on a Connect cluster. */
@NullMarked
package io.rowsync.cli.deploy;

import org.jspecify.annotations.NullMarked;
