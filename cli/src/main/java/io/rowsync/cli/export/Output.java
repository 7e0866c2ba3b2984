package io.rowsync.cli.export;

import io.rowsync.elasticsearch.search.Columns;
import io.rowsync.elasticsearch.search.Hit;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** Writes documents in one format, and notices columns that may be misspelt. */
abstract class Output {
  final Columns columns;
  private final Set<String> empty;

  Output(Columns columns) {
    this.columns = columns;
    empty = new LinkedHashSet<>(columns.names());
    empty.remove(Columns.ALL);
  }

  abstract void write(Hit hit) throws IOException;

  /** The columns that have been null in every document. */
  final Set<String> emptyColumns() {
    return empty;
  }

  final Map<?, ?> values(Hit hit) {
    Map<?, ?> values = columns.values(hit);
    empty.removeIf(name -> values.get(name) != null);
    return values;
  }
}
