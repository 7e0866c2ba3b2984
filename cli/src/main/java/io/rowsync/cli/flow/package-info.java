/** Takes documents from a source to a sink as Connect would, in this process and without Kafka. */
@NullMarked
package io.rowsync.cli.flow;

import org.jspecify.annotations.NullMarked;
