package io.rowsync.database;

/** A table and the database that holds it. */
public record TableName(String database, String name) {
  public String quoted() {
    return Sql.quote(database) + "." + Sql.quote(name);
  }

  @Override
  public String toString() {
    return database + "." + name;
  }
}
