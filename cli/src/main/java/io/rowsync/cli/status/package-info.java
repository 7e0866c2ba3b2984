/** Shows how the connectors are doing. */
@NullMarked
package io.rowsync.cli.status;

import org.jspecify.annotations.NullMarked;
