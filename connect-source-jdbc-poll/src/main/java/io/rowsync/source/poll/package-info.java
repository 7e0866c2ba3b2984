/** The change feed that polls tracking columns. */
@NullMarked
package io.rowsync.source.poll;

import org.jspecify.annotations.NullMarked;
