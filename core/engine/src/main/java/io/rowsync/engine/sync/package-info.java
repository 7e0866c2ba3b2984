/** Joins feeds, builder, ledger and sweep into a stream of records with their offsets. */
@NullMarked
package io.rowsync.engine.sync;

import org.jspecify.annotations.NullMarked;
