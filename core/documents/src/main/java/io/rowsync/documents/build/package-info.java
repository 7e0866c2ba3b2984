/** The builder: reads documents from the database, by key or page by page. */
@NullMarked
package io.rowsync.documents.build;

import org.jspecify.annotations.NullMarked;
