/** Reads documents back out of an index, page by page, exactly as they were stored. */
@NullMarked
package io.rowsync.elasticsearch.search;

import org.jspecify.annotations.NullMarked;
