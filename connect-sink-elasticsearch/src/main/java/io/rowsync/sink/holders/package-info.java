/** Decides whose document an id shows where it can pass between rows. */
@NullMarked
package io.rowsync.sink.holders;

import org.jspecify.annotations.NullMarked;
