/** The database: its connection, its catalogue, and its values as JSON and as keys. */
@NullMarked
package io.rowsync.database;

import org.jspecify.annotations.NullMarked;
