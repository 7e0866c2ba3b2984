package io.rowsync.documents.spec;

import io.rowsync.database.SetupException;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Makes all of a query's columns come out as other JDBC tools write them. */
public enum ReadOption {
  LOWERCASE_NAMES,
  TINYINT_AS_BOOLEAN,
  JSON_AS_TEXT,
  SET_AS_TEXT;

  public static ReadOption parse(String configKey, String text) {
    List<String> names = Stream.of(values()).map(ReadOption::spelling).toList();
    int index = names.indexOf(text.toLowerCase(Locale.ROOT));
    if (index < 0) {
      throw new SetupException(
          configKey, "'" + text + "' is no option. Use " + String.join(", ", names) + ".");
    }
    return values()[index];
  }

  /** As written in a config. */
  public String spelling() {
    return name().toLowerCase(Locale.ROOT);
  }
}
