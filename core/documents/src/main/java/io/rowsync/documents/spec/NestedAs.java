package io.rowsync.documents.spec;

import io.rowsync.database.SetupException;
import java.util.stream.Stream;

/** What a nested query's rows become. */
public enum NestedAs {
  OBJECTS,
  /** Each row's one column, as a plain value. */
  VALUES,
  /** One object, for which each row's two columns give a name and a value. */
  FIELDS;

  public static NestedAs parse(String configKey, String text) {
    return Stream.of(values())
        .filter(as -> as.name().equalsIgnoreCase(text))
        .findFirst()
        .orElseThrow(
            () ->
                new SetupException(configKey, "'" + text + "' is not objects, values or fields."));
  }
}
