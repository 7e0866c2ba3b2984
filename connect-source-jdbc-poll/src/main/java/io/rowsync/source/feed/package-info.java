/** Change feeds, which say only which documents may have changed. */
@NullMarked
package io.rowsync.source.feed;

import org.jspecify.annotations.NullMarked;
