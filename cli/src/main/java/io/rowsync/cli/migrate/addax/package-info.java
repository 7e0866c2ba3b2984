/** Imports Addax and DataX jobs that read Elasticsearch. */
@NullMarked
package io.rowsync.cli.migrate.addax;

import org.jspecify.annotations.NullMarked;
