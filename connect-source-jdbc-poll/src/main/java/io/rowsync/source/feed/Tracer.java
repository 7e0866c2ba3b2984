package io.rowsync.source.feed;

import io.rowsync.documents.build.Page;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the keys of the documents that read some rows of a table. */
@FunctionalInterface
public interface Tracer {
  /** For the main table, whose row keys are the documents' keys. */
  Tracer MAIN_TABLE = (rowKeys, after) -> new Page<>(rowKeys, null);

  Page<String> documentKeys(List<String> rowKeys, @Nullable String after) throws SQLException;
}
