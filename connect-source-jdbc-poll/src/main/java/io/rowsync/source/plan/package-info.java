/**
 * Fits configured tables and queries to the database as it is, giving a builder and feeds for each.
 */
@NullMarked
package io.rowsync.source.plan;

import org.jspecify.annotations.NullMarked;
