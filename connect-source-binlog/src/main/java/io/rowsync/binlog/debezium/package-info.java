/** Runs Debezium's task inside Rowsync's, and turns its records into binlog events. */
@NullMarked
package io.rowsync.binlog.debezium;

import org.jspecify.annotations.NullMarked;
