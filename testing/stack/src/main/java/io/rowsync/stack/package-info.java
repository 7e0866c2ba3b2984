/**
 * Real servers on loopback, and small clients for them. Start at {@link io.rowsync.stack.Stack}.
 */
@NullMarked
package io.rowsync.stack;

import org.jspecify.annotations.NullMarked;
