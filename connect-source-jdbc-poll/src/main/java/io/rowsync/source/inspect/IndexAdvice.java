package io.rowsync.source.inspect;

import io.rowsync.database.Catalog;
import io.rowsync.database.Column;
import io.rowsync.database.Database;
import io.rowsync.database.Syntax;
import io.rowsync.database.Table;
import io.rowsync.database.TableName;
import io.rowsync.documents.plan.TableRead;
import io.rowsync.documents.sql.Route;
import io.rowsync.documents.sql.TableUse.Ref;
import io.rowsync.source.config.SourceConfig;
import io.rowsync.source.poll.Tracking;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds the columns that the source looks rows up by, and that no index starts with. */
final class IndexAdvice {
  private final Syntax syntax;

  private final SourceConfig config;
  private final Set<TableName> tablesButViews;

  IndexAdvice(Database database, SourceConfig config) throws SQLException {
    this.syntax = database.syntax();
    this.config = config;
    this.tablesButViews = Set.copyOf(new Catalog(database).tables());
  }

  List<MissingIndex> missing(List<TableRead> reads) {
    Map<String, String> purposes = new LinkedHashMap<>();
    for (TableRead read : reads) {
      Route route = read.route();
      if (route == null) {
        continue;
      }
      Table table = read.table();
      if (config.capture().equals("poll") && table.keyProblem().isEmpty()) {
        for (Column column :
            Tracking.columns(table, config.trackingColumns(), read.namedByQuery())) {
          if (!column.is(Column.Trait.INDEXED)) {
            purposes.putIfAbsent(
                syntax.indexToPoll(table, column) + ";", "to poll " + table.name());
          }
        }
      }
      if (!read.isMain()) {
        // The hops before the last belong to the reads of the tables on the way.
        List<Route.Link> links = route.hops().get(route.hops().size() - 1);
        require(
            table,
            columns(links.stream().map(Route.Link::to).toList()),
            "to read the rows of " + table.name() + " that belong to a document",
            purposes);
        require(
            route.withoutEnd().end().table(),
            columns(links.stream().map(Route.Link::from).toList()),
            "to find the documents that a change to " + table.name() + " touches",
            purposes);
      }
    }
    return purposes.entrySet().stream()
        .map(entry -> new MissingIndex(entry.getValue(), entry.getKey()))
        .toList();
  }

  private void require(
      Table table, List<Column> columns, String purpose, Map<String, String> purposes) {
    if (tablesButViews.contains(table.name())
        && columns.stream().noneMatch(column -> column.is(Column.Trait.INDEXED))) {
      purposes.putIfAbsent(syntax.createIndex(table, columns) + ";", purpose);
    }
  }

  private static List<Column> columns(List<Ref> refs) {
    return refs.stream().map(Ref::column).distinct().toList();
  }
}
