/** Shows what connector files would do. */
@NullMarked
package io.rowsync.cli.preview;

import org.jspecify.annotations.NullMarked;
