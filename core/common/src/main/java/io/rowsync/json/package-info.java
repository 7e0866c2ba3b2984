/** Documents as the JSON that Elasticsearch stores, and the converter that carries them. */
@NullMarked
package io.rowsync.json;

import org.jspecify.annotations.NullMarked;
