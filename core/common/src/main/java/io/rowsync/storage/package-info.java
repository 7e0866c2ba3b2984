/** What may outgrow the heap, kept in files that end with their process. */
@NullMarked
package io.rowsync.storage;

import org.jspecify.annotations.NullMarked;
