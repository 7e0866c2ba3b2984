/** Documents as they are configured. */
@NullMarked
package io.rowsync.documents.spec;

import org.jspecify.annotations.NullMarked;
