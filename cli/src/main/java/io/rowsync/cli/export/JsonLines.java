package io.rowsync.cli.export;

import io.rowsync.elasticsearch.search.Columns;
import io.rowsync.elasticsearch.search.Hit;
import io.rowsync.json.DocumentWriter;
import java.io.IOException;
import java.io.OutputStream;

/** One JSON object a line. A whole document is copied without being parsed. */
final class JsonLines extends Output {
  private final OutputStream out;

  JsonLines(Columns columns, OutputStream out) {
    super(columns);
    this.out = out;
  }

  @Override
  void write(Hit hit) throws IOException {
    out.write(columns.isWholeDocument() ? hit.source() : DocumentWriter.write(null, values(hit)));
    out.write('\n');
  }
}
