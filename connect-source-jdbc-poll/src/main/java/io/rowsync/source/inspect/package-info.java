/** A source's documents, read without Kafka or Connect, for tools that preview or check them. */
@NullMarked
package io.rowsync.source.inspect;

import org.jspecify.annotations.NullMarked;
