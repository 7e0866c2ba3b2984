package io.rowsync.cli.files;

import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Which connector a config is for. */
public enum Kind {
  SOURCE("io.rowsync.source.SqlSourceConnector"),
  SINK("io.rowsync.sink.IndexSinkConnector"),
  READER("io.rowsync.reader.IndexSourceConnector"),
  /** Not one of Rowsync's. */
  OTHER("");

  public static final String CLASS_KEY = "connector.class";

  private final String className;

  Kind(String className) {
    this.className = className;
  }

  public String className() {
    return className;
  }

  /** What a pipeline file calls it. */
  public String section() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Like Connect, this takes a class by its simple name too, with or without "Connector". */
  public static Kind of(Map<String, String> config) {
    String given = config.getOrDefault(CLASS_KEY, "").strip();
    for (Kind kind : List.of(SOURCE, SINK, READER)) {
      String simpleName = kind.className.substring(kind.className.lastIndexOf('.') + 1);
      if (List.of(kind.className, simpleName, simpleName.replace("Connector", ""))
          .contains(given)) {
        return kind;
      }
    }
    return OTHER;
  }
}
