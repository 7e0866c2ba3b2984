/** The benchmark's command line. */
@NullMarked
package io.rowsync.bench;

import org.jspecify.annotations.NullMarked;
