/**
 * {@code rowsync reindex}. It keeps no state of its own: a replay connector says that a reindex is
 * under way, and the aliases say whether the switch has been made.
 */
@NullMarked
package io.rowsync.cli.reindex;

import org.jspecify.annotations.NullMarked;
