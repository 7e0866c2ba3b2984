/**
 * The ledger: what was last sent for each id, kept in the output topic and cached on local disk.
 */
@NullMarked
package io.rowsync.engine.ledger;

import org.jspecify.annotations.NullMarked;
