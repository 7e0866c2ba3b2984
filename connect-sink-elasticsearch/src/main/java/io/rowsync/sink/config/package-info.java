/** The sink's settings. */
@NullMarked
package io.rowsync.sink.config;

import org.jspecify.annotations.NullMarked;
