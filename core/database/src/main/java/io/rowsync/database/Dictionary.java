package io.rowsync.database;

import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The part of a dialect that asks the server about its tables. */
public interface Dictionary {
  /**
   * An index, whose expressions are listed as empty names.
   *
   * @param identifies whether it is unique, covers every row and holds no NULL
   */
  record Index(List<String> columns, boolean identifies) {}

  String defaultDatabase() throws SQLException;

  /** Where a query finds a table that it names without a database. */
  default String databaseOf(String table) throws SQLException {
    return defaultDatabase();
  }

  List<TableName> tables() throws SQLException;

  /** Fails as a SELECT would if the table is missing or forbidden. */
  List<Column> columns(TableName table) throws SQLException;

  /** The primary key comes first. */
  List<Index> indexes(TableName table) throws SQLException;

  long estimatedRows(TableName table) throws SQLException;

  /** As {@link Catalog#fingerprints}, for some tables of one database. */
  Map<String, String> fingerprints(String database, List<String> tables) throws SQLException;

  default List<ForeignKey> foreignKeys(List<TableName> children) throws SQLException {
    return List.of();
  }

  default Replication replication() throws SQLException {
    return new Replication.Unknown();
  }

  default Map<TableName, LastWrite> lastWrites(Set<TableName> tables) throws SQLException {
    return Map.of();
  }
}
