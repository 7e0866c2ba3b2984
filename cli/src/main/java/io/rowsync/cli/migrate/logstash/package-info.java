/** Imports Logstash pipelines. */
@NullMarked
package io.rowsync.cli.migrate.logstash;

import org.jspecify.annotations.NullMarked;
