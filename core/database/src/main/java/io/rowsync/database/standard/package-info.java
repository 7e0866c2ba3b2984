/** Any other database, through what JDBC and standard SQL promise. */
@NullMarked
package io.rowsync.database.standard;

import org.jspecify.annotations.NullMarked;
