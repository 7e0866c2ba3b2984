package io.rowsync.source.config;

import io.rowsync.database.TableName;

/** A table with the name of its documents: its own, with the database unless that is the URL's. */
public record NamedTable(String name, TableName table) {
  static NamedTable of(TableName table, String defaultDatabase) {
    boolean local = table.database().equals(defaultDatabase) || table.database().isEmpty();
    return new NamedTable(local ? table.name() : table.toString(), table);
  }
}
