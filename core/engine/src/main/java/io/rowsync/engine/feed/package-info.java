/** What a way of noticing changes must provide. */
@NullMarked
package io.rowsync.engine.feed;

import org.jspecify.annotations.NullMarked;
