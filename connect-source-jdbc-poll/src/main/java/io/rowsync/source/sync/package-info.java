/** Joins feeds, builder, ledger and sweep into a stream of records with their offsets. */
@NullMarked
package io.rowsync.source.sync;

import org.jspecify.annotations.NullMarked;
