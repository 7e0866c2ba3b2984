/** Imports Addax and DataX jobs that read Elasticsearch. */
@NullMarked
package io.rowsync.migrate.addax;

import org.jspecify.annotations.NullMarked;
