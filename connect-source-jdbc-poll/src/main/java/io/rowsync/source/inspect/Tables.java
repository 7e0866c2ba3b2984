package io.rowsync.source.inspect;

import io.rowsync.database.Catalog;
import io.rowsync.database.Table;
import io.rowsync.database.TableName;
import io.rowsync.documents.plan.TableFinder;
import io.rowsync.source.config.SourceKeys;
import io.rowsync.source.config.TableSelection;
import java.sql.SQLException;
import java.util.List;

/** Finds tables as the source does for its include and exclude lists. */
public final class Tables {
  public static final String INCLUDE_KEY = SourceKeys.INCLUDE;
  public static final String EXCLUDE_KEY = SourceKeys.EXCLUDE;

  private Tables() {}

  public static boolean isPattern(String entry) {
    return new TableSelection(List.of(entry), List.of()).hasPatterns();
  }

  /** Whether a pattern would select the table of such documents, if it existed. */
  public static boolean wouldMatch(List<String> includes, List<String> excludes, String documents) {
    return new TableSelection(includes, excludes).wouldMatch(documents);
  }

  /** The tables of these names, whether or not they exist, spelled as stored if they do. */
  public static List<TableName> named(
      List<String> names, List<TableName> existing, String defaultDatabase) {
    return new TableSelection(names, List.of())
        .named(existing, defaultDatabase).stream().distinct().toList();
  }

  /** Throws a SetupException, with advice, if the table cannot be read. */
  public static Table describe(Catalog catalog, TableName name) throws SQLException {
    return new TableFinder(catalog).find(name, INCLUDE_KEY);
  }
}
