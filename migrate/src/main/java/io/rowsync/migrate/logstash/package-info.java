/** Imports Logstash pipelines. */
@NullMarked
package io.rowsync.migrate.logstash;

import org.jspecify.annotations.NullMarked;
