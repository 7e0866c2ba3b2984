/** The database: its connection, its catalogue, and its values as JSON and as keys. */
@NullMarked
package io.rowsync.source.db;

import org.jspecify.annotations.NullMarked;
