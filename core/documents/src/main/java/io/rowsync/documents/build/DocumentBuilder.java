package io.rowsync.documents.build;

import io.rowsync.database.Database;
import java.sql.SQLException;
import java.util.List;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Reads the current documents of one definition. Any failure is an exception, never "no rows". On a
 * pooled database, builds can run beside each other and beside one walk over the documents.
 */
public interface DocumentBuilder {
  /** How the keys of the main table relate to documents. */
  enum Keys {
    /** Each row is one document, whose id is the key. */
    ONE_DOCUMENT_EACH,
    /** A row gives any number of documents. */
    ANY_DOCUMENTS,
    /** There is no main table, so keys cost as much to read as documents. */
    NOT_CHEAPER
  }

  /** The documents of some keys. A key that was read and has none is gone. */
  record Built(List<String> keysRead, List<Document> documents) {}

  /** A builder to which keys outside the part have no row. It needs a main table. */
  DocumentBuilder within(KeyFilter part);

  /** The builder with a {@link #digester}, or this one if it can have none. */
  DocumentBuilder digesting() throws SQLException;

  @Nullable Digester digester();

  Schema schema();

  /** Changes when the same rows may give other documents or other ids. */
  String definition();

  Keys keys();

  /** Whether a stored key still has the shape of the main table's keys. */
  boolean isKey(String key);

  /** How many keys to offer to {@link #build} at once. */
  int batchSize();

  /** Reads the first keys, as many as fit in memory and at least two, in one snapshot. */
  Built build(List<String> keys) throws SQLException;

  /** Gives the work one snapshot, which all builders on this connection share. */
  default <T> T inSnapshot(Database.Work<T> work) throws SQLException {
    return work.run();
  }

  Page<Document> documentsAfter(@Nullable String key) throws SQLException;

  Page<String> keysAfter(@Nullable String key, int limit) throws SQLException;

  /** Whether the walk's next page may come from the same snapshot as its last. */
  default boolean hasReadAhead() {
    return false;
  }

  /** Frees what is kept for the rest of a walk. The builder can still be used. */
  default void release() {}
}
