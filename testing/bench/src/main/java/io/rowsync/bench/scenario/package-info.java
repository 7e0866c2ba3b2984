/** One class for each table of figures. */
@NullMarked
package io.rowsync.bench.scenario;

import org.jspecify.annotations.NullMarked;
