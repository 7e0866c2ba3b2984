/**
 * The sink: records become writes, which wait in a queue that senders empty in bulk. Imports point
 * from {@code bulk} to {@code index} to {@code write} to {@code config}.
 */
@NullMarked
package io.rowsync.sink;

import org.jspecify.annotations.NullMarked;
