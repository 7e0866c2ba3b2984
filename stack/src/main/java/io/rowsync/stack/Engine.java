package io.rowsync.stack;

import java.util.Locale;

/** The database servers that a stack can run. */
public enum Engine {
  MYSQL("MySQL"),
  MARIADB("MariaDB");

  private final String title;

  Engine(String title) {
    this.title = title;
  }

  /** The name in JDBC URLs and folders. */
  public String id() {
    return name().toLowerCase(Locale.ROOT);
  }

  @Override
  public String toString() {
    return title;
  }
}
