/** Fits a configured table or query to the database as it is now. */
@NullMarked
package io.rowsync.documents.plan;

import org.jspecify.annotations.NullMarked;
