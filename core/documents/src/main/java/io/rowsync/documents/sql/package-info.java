/**
 * Users' SQL: parsing it, finding which tables it reads and how they are linked, and rewriting it.
 */
@NullMarked
package io.rowsync.documents.sql;

import org.jspecify.annotations.NullMarked;
