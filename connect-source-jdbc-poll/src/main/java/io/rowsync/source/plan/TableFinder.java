package io.rowsync.source.plan;

import io.rowsync.plugin.Nearest;
import io.rowsync.source.db.Catalog;
import io.rowsync.source.db.SetupException;
import io.rowsync.source.db.SqlErrors;
import io.rowsync.source.db.Table;
import io.rowsync.source.db.TableName;
import java.sql.SQLException;
import java.util.List;

/** Describes the tables that a config names, and explains the ones that cannot be read. */
public final class TableFinder {
  private final Catalog catalog;

  public TableFinder(Catalog catalog) {
    this.catalog = catalog;
  }

  /** A name without a database means the URL's. Errors are pinned to the config key. */
  public Table find(TableName given, String configKey) throws SQLException {
    String database = given.database().isEmpty() ? catalog.defaultDatabase() : given.database();
    if (database.isEmpty()) {
      throw new SetupException(
          configKey,
          "connection.url names no database. Add one there, or write DATABASE."
              + given.name()
              + ".");
    }
    TableName name = new TableName(database, given.name());
    try {
      return catalog.table(name);
    } catch (SQLException e) {
      if (SqlErrors.isPassing(e)) {
        throw e;
      }
      List<String> others =
          catalog.tables().stream()
              .filter(table -> table.database().equals(database) && !table.equals(name))
              .map(TableName::name)
              .toList();
      String advice = SqlErrors.isMissingTable(e) ? "" : " If it exists, GRANT SELECT on it.";
      throw new SetupException(
          configKey,
          "Cannot read table "
              + name
              + ": "
              + SqlErrors.describe(e)
              + "."
              + Nearest.hint(name.name(), others)
              + advice);
    }
  }
}
