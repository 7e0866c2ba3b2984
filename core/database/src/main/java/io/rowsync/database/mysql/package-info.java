/** All that is particular to MySQL and MariaDB. */
@NullMarked
package io.rowsync.database.mysql;

import org.jspecify.annotations.NullMarked;
