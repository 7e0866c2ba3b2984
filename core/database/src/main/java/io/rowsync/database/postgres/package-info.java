/** All that is particular to PostgreSQL. */
@NullMarked
package io.rowsync.database.postgres;

import org.jspecify.annotations.NullMarked;
