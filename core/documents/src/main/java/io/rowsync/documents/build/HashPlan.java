package io.rowsync.documents.build;

import io.rowsync.database.KeyColumns;
import io.rowsync.database.Sql;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The SQL that hashes a definition's rows. A key's hash is the sum over all sources.
 *
 * @param key the main table's key, as the sources spell it
 * @param sources one for each mention of a table, the main one first
 * @param inline for a plain table, its main query with the hash as one more column
 */
public record HashPlan(
    KeyColumns key, List<Source> sources, @Nullable Function<KeyFilter, Sql> inline) {
  /** A FROM clause that joins the main table to another, and the hash of one of its rows. */
  public record Source(String from, String hash) {}
}
