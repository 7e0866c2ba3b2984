/**
 * Turns the files of Logstash, Canal, Addax or DataX into connectors. Start at {@link Importer}.
 */
@NullMarked
package io.rowsync.migrate;

import org.jspecify.annotations.NullMarked;
