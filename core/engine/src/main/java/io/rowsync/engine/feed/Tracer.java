package io.rowsync.engine.feed;

import io.rowsync.documents.build.Page;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the keys of the documents that read some rows of a table. */
public interface Tracer {
  /** For the main table, whose row keys are the documents' keys. */
  Tracer MAIN_TABLE =
      new Tracer() {
        @Override
        public Page<String> documentKeys(List<String> rowKeys, @Nullable String after) {
          return new Page<>(rowKeys, null);
        }

        @Override
        public List<String> anyDocumentKeys(List<String> rowKeys, int limit) {
          return rowKeys.stream().limit(limit).toList();
        }
      };

  Page<String> documentKeys(List<String> rowKeys, @Nullable String after) throws SQLException;

  /** In no order, so that it is quick however many there are. */
  List<String> anyDocumentKeys(List<String> rowKeys, int limit) throws SQLException;
}
