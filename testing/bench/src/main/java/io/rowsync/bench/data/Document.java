package io.rowsync.bench.data;

import io.rowsync.stack.Sql;

/**
 * What one index must hold.
 *
 * @param name the table's or document's name, which ends the topic's name
 * @param table the table that has one row for each document
 * @param query returns the documents, with the id in the first column
 */
public record Document(String name, String table, String query) {
  public static Document ofTable(String table) {
    return new Document(table, table, "SELECT * FROM " + table);
  }

  public boolean isTable() {
    return equals(ofTable(table));
  }

  public long count(Sql sql) {
    return sql.number("SELECT COUNT(*) FROM " + table);
  }
}
