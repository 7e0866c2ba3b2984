/**
 * The reader: an index becomes a topic. Each shard numbers its writes, and those numbers are the
 * positions, so that none depends on a search context or on the number of tasks.
 */
@NullMarked
package io.rowsync.reader;

import org.jspecify.annotations.NullMarked;
