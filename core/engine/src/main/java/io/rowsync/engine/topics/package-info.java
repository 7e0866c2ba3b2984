/** Creates, checks and reads the output topics. */
@NullMarked
package io.rowsync.engine.topics;

import org.jspecify.annotations.NullMarked;
