/** The source connector as Connect sees it. */
@NullMarked
package io.rowsync.source;

import org.jspecify.annotations.NullMarked;
