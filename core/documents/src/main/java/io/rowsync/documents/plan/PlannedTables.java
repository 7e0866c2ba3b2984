package io.rowsync.documents.plan;

import io.rowsync.database.Catalog;
import io.rowsync.database.Database;
import io.rowsync.database.SqlErrors;
import io.rowsync.database.Table;
import io.rowsync.database.TableName;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** Describes the tables of one plan, and keeps the fingerprint of each. */
final class PlannedTables {
  final Catalog catalog;
  final Map<TableName, String> fingerprints = new LinkedHashMap<>();

  PlannedTables(Database database) {
    catalog = new Catalog(database);
  }

  /** The fingerprint is taken first, so that no change falls between it and the description. */
  Table find(TableName given, String configKey) throws SQLException {
    TableFinder finder = new TableFinder(catalog);
    TableName name = finder.resolve(given, configKey);
    if (!fingerprints.containsKey(name)) {
      try {
        fingerprints.putAll(catalog.fingerprints(Set.of(name)));
      } catch (SQLException e) {
        if (SqlErrors.isTransient(e)) {
          throw e;
        }
        // Whoever compares fingerprints meets the same error, and reports it.
        fingerprints.put(name, "");
      }
    }
    return finder.find(name, configKey);
  }
}
