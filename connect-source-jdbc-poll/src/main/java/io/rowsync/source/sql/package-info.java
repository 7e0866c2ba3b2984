/**
 * Users' SQL: parsing it, finding which tables it reads and how they are linked, and rewriting it.
 */
@NullMarked
package io.rowsync.source.sql;

import org.jspecify.annotations.NullMarked;
