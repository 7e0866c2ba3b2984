package io.rowsync.cli.init;

import io.rowsync.database.TableName;
import java.util.List;
import java.util.Map;

/**
 * A table's document.
 *
 * @param keys those below {@code documents.NAME.}
 * @param notes for the user: what was nested, and what was left out
 */
record Proposal(TableName table, Map<String, String> keys, List<String> notes) {}
