/** The sweep: walks that compare the database with the ledger, and find what no feed can see. */
@NullMarked
package io.rowsync.engine.sweep;

import org.jspecify.annotations.NullMarked;
