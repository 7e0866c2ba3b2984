/** The connection to Elasticsearch or OpenSearch: its settings, requests, and what replies mean. */
@NullMarked
package io.rowsync.elasticsearch;

import org.jspecify.annotations.NullMarked;
