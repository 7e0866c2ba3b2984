package io.rowsync.cli.export;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.rowsync.elasticsearch.search.Columns;
import io.rowsync.elasticsearch.search.Hit;
import io.rowsync.json.DocumentWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/**
 * A header and a row for each document, with no cell that a spreadsheet would take as a formula.
 */
final class Csv extends Output {
  /** A spreadsheet may drop blanks before the sign, and East Asian ones take the wide signs too. */
  private static final Pattern FORMULA = Pattern.compile("[\\t\\r]|[\\p{Z}\\p{C}]*+[=+\\-@＝＋－＠]");

  private static final Pattern NEGATIVE_NUMBER = Pattern.compile("-\\d++(\\.\\d++)?(E[+-]\\d++)?");
  private static final Pattern NEEDS_QUOTES = Pattern.compile("[\",;\\t\\r\\n]|^\\z|^ | \\z");

  private final Set<String> header;
  private final OutputStream out;

  Csv(Columns columns, Set<String> header, OutputStream out) throws IOException {
    super(columns);
    this.header = header;
    this.out = out;
    row(header.stream());
  }

  @Override
  void write(Hit hit) throws IOException {
    Map<?, ?> values = values(hit);
    for (Object name : values.keySet()) {
      if (!header.contains(name)) {
        throw new DataException(
            "Document '%s' has the field '%s', which is not a column of the mapping. Name the columns with --columns."
                .formatted(hit.id(), name));
      }
    }
    row(header.stream().map(values::get));
  }

  private void row(Stream<?> values) throws IOException {
    String line = values.map(Csv::cell).collect(joining(","));
    // Readers pass over an empty line.
    out.write((line.isEmpty() ? "\"\"\n" : line + "\n").getBytes(UTF_8));
  }

  static String cell(@Nullable Object value) {
    if (value == null) {
      return "";
    }
    String text =
        value instanceof String own ? own : new String(DocumentWriter.write(null, value), UTF_8);
    boolean isFormula =
        FORMULA.matcher(text).lookingAt() && !NEGATIVE_NUMBER.matcher(text).matches();
    String inert = isFormula ? "'" + text : text;
    return NEEDS_QUOTES.matcher(inert).find() ? '"' + inert.replace("\"", "\"\"") + '"' : inert;
  }
}
