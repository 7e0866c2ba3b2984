/** Puts connectors' configs together, with no secret in them. */
@NullMarked
package io.rowsync.migrate.generate;

import org.jspecify.annotations.NullMarked;
