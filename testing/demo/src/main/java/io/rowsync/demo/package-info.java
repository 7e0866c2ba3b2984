/** {@code rowsync demo}, which starts real servers and so needs a checkout. */
@NullMarked
package io.rowsync.demo;

import org.jspecify.annotations.NullMarked;
