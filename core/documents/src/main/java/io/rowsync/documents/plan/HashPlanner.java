package io.rowsync.documents.plan;

import static java.util.Objects.requireNonNull;

import io.rowsync.database.Column;
import io.rowsync.database.Database;
import io.rowsync.database.KeyColumns;
import io.rowsync.database.Sql;
import io.rowsync.database.SqlType;
import io.rowsync.database.Syntax;
import io.rowsync.database.Table;
import io.rowsync.database.TableName;
import io.rowsync.documents.build.HashPlan;
import io.rowsync.documents.sql.Route;
import io.rowsync.documents.sql.TableUse;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Plans the hashes of a definition whose documents follow from its tables' rows alone. */
final class HashPlanner {
  private static final Pattern CALL = Pattern.compile("([\\p{L}\\p{N}_$]++)[`\"]?\\s*+\\(");

  /** What can give another value for the same rows. Stored functions are looked up. */
  private static final Pattern VOLATILE =
      Pattern.compile(
          """
          (?ix) \\b(?:current_(?:date|time|timestamp|user|role)|localtime(?:stamp)?
            |utc_(?:date|time|timestamp)|session_user|sysdate|tablesample)\\b
          | \\b(?:now|curdate|curtime|(?:clock|statement|transaction)_timestamp|timeofday|age|match
            |rand|random\\w*|uuid(?:_short|_v\\d|v\\d)?|gen_random_uuid|sys_guid|user|version
            |nextval|currval|current_setting|load_file|\\w*_to_xml|pg_\\w+)\\s*\\(
          | \\bunix_timestamp\\s*\\(\\s*\\)
          | '\\s*(?:now|today|tomorrow|yesterday)\\b
          | (?<![\\w'<])@[@\\w`]""");

  private HashPlanner() {}

  /** Empty if the server has no hash function that Rowsync knows. */
  static Optional<HashPlan> ofTable(
      Syntax syntax, Table table, String source, List<Column> shown, String selected) {
    KeyColumns key = KeyColumns.of("t", table.key());
    return syntax
        .rowHash(
            0,
            KeyColumns.of(
                "t", Stream.concat(table.key().stream(), shown.stream()).distinct().toList()))
        .map(
            hash -> {
              Sql start = Sql.of(selected + ", " + hash + " FROM " + source + " WHERE ");
              return new HashPlan(
                  key,
                  List.of(new HashPlan.Source(source, hash)),
                  keys -> start.plus(keys.on(key)));
            });
  }

  /**
   * Empty if a document can change while all rows that the routes reach stay the same.
   *
   * @param sql the text of all its queries
   */
  static Optional<HashPlan> ofQuery(Database database, List<TableRead> reads, String sql)
      throws SQLException {
    if (reads.stream().anyMatch(read -> read.route() == null)
        || VOLATILE.matcher(sql).find()
        || callsStoredFunction(database, sql)
        || linksCollations(database, reads)) {
      return Optional.empty();
    }
    List<TableRead> mainFirst =
        reads.stream().sorted(Comparator.comparing(read -> !read.isMain())).toList();
    KeyColumns key = requireNonNull(mainFirst.get(0).route()).key(0);
    List<HashPlan.Source> sources = new ArrayList<>();
    for (TableRead read : mainFirst) {
      Route route = requireNonNull(read.route());
      KeyColumns own = KeyColumns.of(Route.alias(route.hops().size()), read.columns());
      String hash =
          database
              .syntax()
              .rowHash(sources.size(), read.isMain() ? own : key.plus(own))
              .orElseThrow();
      sources.add(new HashPlan.Source(route.outward(), hash));
    }
    return Optional.of(new HashPlan(key, sources, null));
  }

  /**
   * A parameter is compared by the rules of the column that it meets, and a join by those of both.
   */
  private static boolean linksCollations(Database database, List<TableRead> reads)
      throws SQLException {
    for (TableRead read : reads) {
      List<List<Route.Link>> hops = requireNonNull(read.route()).hops();
      for (Route.Link link : hops.isEmpty() ? List.<Route.Link>of() : hops.get(hops.size() - 1)) {
        if (isText(link.from())
            && isText(link.to())
            && !collation(database, link.from()).equals(collation(database, link.to()))) {
          return true;
        }
      }
    }
    return false;
  }

  private static boolean isText(TableUse.Ref ref) {
    return ref.column().type() == SqlType.STRING || ref.column().type() == SqlType.TEXT;
  }

  /** PostgreSQL's citext and char compare in ways of their own. */
  private static List<String> collation(Database database, TableUse.Ref ref) throws SQLException {
    TableName table = ref.use().table().name();
    Sql sql =
        Sql.of(
            "SELECT collation_name, data_type IN ('USER-DEFINED', 'character') FROM information_schema.columns"
                + " WHERE table_schema = ? AND table_name = ? AND column_name = ?",
            table.database(),
            table.name(),
            ref.column().name());
    return database.rows(sql).stream().map(row -> row.text(0) + row.text(1)).toList();
  }

  private static boolean callsStoredFunction(Database database, String sql) throws SQLException {
    List<Object> called =
        CALL.matcher(sql)
            .results()
            .<Object>map(call -> call.group(1).toLowerCase(Locale.ROOT))
            .distinct()
            .toList();
    return !called.isEmpty()
        && !database
            .rows(
                Sql.of(
                        "SELECT 1 FROM information_schema.routines WHERE routine_schema <> 'pg_catalog'")
                    .and(Sql.in("LOWER(routine_name)", called)))
            .isEmpty();
  }
}
