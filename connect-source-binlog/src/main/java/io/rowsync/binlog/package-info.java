/** The change feed that reads the binlog. It names keys; the builder still reads the documents. */
@NullMarked
package io.rowsync.binlog;

import org.jspecify.annotations.NullMarked;
