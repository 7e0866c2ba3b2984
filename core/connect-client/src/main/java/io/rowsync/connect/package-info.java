/** A client for Kafka Connect's REST interface, and free ports for a worker on loopback. */
@NullMarked
package io.rowsync.connect;

import org.jspecify.annotations.NullMarked;
