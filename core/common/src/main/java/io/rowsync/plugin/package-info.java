/** What every plugin class needs: a version, validation, metrics and safe messages. */
@NullMarked
package io.rowsync.plugin;

import org.jspecify.annotations.NullMarked;
