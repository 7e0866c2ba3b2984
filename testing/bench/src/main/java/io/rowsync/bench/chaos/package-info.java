/** Kills and freezes servers under random writes, then compares every document. */
@NullMarked
package io.rowsync.bench.chaos;

import org.jspecify.annotations.NullMarked;
