package io.rowsync.documents.plan;

import io.rowsync.database.Database;
import io.rowsync.database.ResultColumn;
import io.rowsync.database.SetupException;
import io.rowsync.database.Sql;
import io.rowsync.database.SqlErrors;
import io.rowsync.database.Table;
import io.rowsync.database.TableName;
import io.rowsync.documents.spec.QuerySpec;
import io.rowsync.documents.sql.Route;
import io.rowsync.documents.sql.Scope;
import io.rowsync.documents.sql.SelectParser;
import io.rowsync.documents.sql.TableGraph;
import io.rowsync.documents.sql.TableUse;
import io.rowsync.documents.sql.TableUse.Ref;
import io.rowsync.plugin.Nearest;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;

/** Reads the queries of one document against the database, gathering their tables in a graph. */
final class Analysis {
  /** As {@link TableFinder#find}. */
  @FunctionalInterface
  interface Tables {
    Table find(TableName name, String configKey) throws SQLException;
  }

  final TableGraph graph = new TableGraph();
  final Database database;
  private final Tables tables;

  Analysis(Database database, Tables tables) {
    this.database = database;
    this.tables = tables;
  }

  Select parse(QuerySpec query) throws SQLException {
    if (!database.syntax().takesQueries()) {
      throw new SetupException(
          query.sqlKey(),
          "Documents from SQL and Enrich need MySQL, MariaDB or PostgreSQL. From this database,"
              + " only the tables in table.include.list can be synced.");
    }
    return SelectParser.parse(query.sql(), database, query.sqlKey());
  }

  Scope add(QuerySpec query, PlainSelect select, Function<String, Optional<Ref>> parameters)
      throws SQLException {
    return graph.add(select, table -> tables.find(table, query.sqlKey()), parameters);
  }

  /** Runs a form of the query, and pins the server's objections to the query's key. */
  List<ResultColumn> describe(QuerySpec query, Sql probe) throws SQLException {
    try {
      return database.describe(probe);
    } catch (SQLException e) {
      if (SqlErrors.isTransient(e)) {
        throw e;
      }
      List<String> known =
          graph.uses().stream().flatMap(use -> use.table().columnNames().stream()).toList();
      String hint = SqlErrors.unknownColumn(e).map(name -> Nearest.hint(name, known)).orElse("");
      throw new SetupException(query.sqlKey(), SqlErrors.describe(e) + "." + hint);
    }
  }

  /**
   * The routes that the server can follow. A parameter takes the type of the column that it meets,
   * but PostgreSQL refuses to join columns of different types.
   */
  Map<TableUse, Route> routesFrom(TableUse main) throws SQLException {
    Map<TableUse, Route> routes = graph.routesFrom(main);
    for (Route route : List.copyOf(routes.values())) {
      try {
        database.describe(Sql.of("SELECT 1 FROM " + route.outward() + " WHERE 1=0"));
      } catch (SQLException e) {
        if (SqlErrors.isTransient(e)) {
          throw e;
        }
        routes.remove(route.end());
      }
    }
    return routes;
  }
}
