package io.rowsync.documents.plan;

import static java.util.Objects.requireNonNull;

import io.rowsync.database.Column;
import io.rowsync.database.Database;
import io.rowsync.database.KeyColumns;
import io.rowsync.database.Sql;
import io.rowsync.database.Syntax;
import io.rowsync.database.Table;
import io.rowsync.documents.build.HashPlan;
import io.rowsync.documents.sql.Route;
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
        || callsStoredFunction(database, sql)) {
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
