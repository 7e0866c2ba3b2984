package io.rowsync.cli.init;

import static java.util.stream.Collectors.joining;

import io.rowsync.database.Column;
import io.rowsync.database.Database;
import io.rowsync.database.Sql;
import io.rowsync.database.SqlType;
import io.rowsync.database.Table;
import io.rowsync.migrate.generate.SecretNames;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** The two columns of a table whose rows are settings or attributes. */
record NameValue(Table table, Column name, Column value) {
  private static final Pattern NAME =
      Pattern.compile("(.*_)?(key|name|attr|attribute|property|option|setting|field)|k");
  private static final Pattern VALUE = Pattern.compile("(.*_)?val(ue)?|v");
  private static final int MOST_NAMES = 10_000;

  /** What means the same between quotes on any server, and is no placeholder in a file. */
  private static final Pattern PLAIN = Pattern.compile("[\\p{L}\\p{N}_ .:/@-]*");

  static Optional<NameValue> in(Table table) {
    Optional<Column> name =
        table.columns().stream()
            .filter(column -> column.type() == SqlType.STRING || column.type() == SqlType.ENUM)
            .filter(column -> NAME.matcher(Names.snake(column.name())).matches())
            .findFirst();
    Optional<Column> value =
        table.columns().stream()
            .filter(column -> VALUE.matcher(Names.snake(column.name())).matches())
            .findFirst();
    return name.flatMap(one -> value.map(other -> new NameValue(table, one, other)));
  }

  /** The names that rows have now, and that are those of secrets. */
  List<String> secretNames(Database database) throws SQLException {
    String sql =
        "SELECT DISTINCT "
            + Sql.quote(name.name())
            + " FROM "
            + table.name().quoted()
            + database.syntax().limit(0, MOST_NAMES);
    return database.rows(Sql.of(sql)).stream()
        .map(row -> row.text(0))
        .filter(SecretNames::isSecret)
        .sorted()
        .toList();
  }

  /** The condition that leaves those out; empty if one of them cannot be written down. */
  Optional<String> without(List<String> names) {
    return names.stream().allMatch(PLAIN.asMatchPredicate())
        ? Optional.of(
            Queries.column("t", name.name())
                + " NOT IN "
                + names.stream().collect(joining("', '", "('", "')")))
        : Optional.empty();
  }
}
