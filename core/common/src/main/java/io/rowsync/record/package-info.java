/** What Rowsync's records hold, shared by the connectors that write and read them. */
@NullMarked
package io.rowsync.record;

import org.jspecify.annotations.NullMarked;
