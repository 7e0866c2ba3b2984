/** The source's settings, as domain values. */
@NullMarked
package io.rowsync.source.config;

import org.jspecify.annotations.NullMarked;
