/** The source's public face: its documents, settings and offsets, for tools outside a worker. */
@NullMarked
package io.rowsync.source.inspect;

import org.jspecify.annotations.NullMarked;
