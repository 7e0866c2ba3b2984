package io.rowsync.cli.verify;

import com.fasterxml.jackson.databind.JsonNode;

/**
 * A document in the index. An id has several copies if it was written under several routings.
 *
 * @param routing empty if there is none
 */
record Copy(String id, String routing, long version, JsonNode source) {}
