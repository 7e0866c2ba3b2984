package io.rowsync.cli.init;

import static java.util.stream.Collectors.joining;

import io.rowsync.database.Database;
import io.rowsync.database.ForeignKey;
import io.rowsync.database.Sql;
import io.rowsync.database.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Writes SQL for people to read. The rows that a query shows are called {@code t}. */
record Queries(Database database, String home) {
  private static final int LINE = 80;
  private static final Pattern PARAMETER = Pattern.compile("[\\p{L}\\p{N}_$]+");

  /** Each clause gets a line of its own. */
  String select(List<String> columns, List<String> clauses) {
    List<String> lines = new ArrayList<>();
    StringBuilder line = new StringBuilder("SELECT");
    for (int i = 0; i < columns.size(); i++) {
      if (i > 0 && line.length() + columns.get(i).length() > LINE) {
        lines.add(line.toString());
        line = new StringBuilder(" ");
      }
      line.append(' ').append(columns.get(i)).append(i + 1 < columns.size() ? "," : "");
    }
    lines.add(line.toString());
    lines.addAll(clauses);
    return database.syntax().spell(String.join("\n", lines));
  }

  String from(TableName table, String alias) {
    return "FROM " + spell(table) + " " + alias;
  }

  /** Joins the parent of a key, whose child has the first alias. */
  String join(ForeignKey key, String child, String parent) {
    return "JOIN "
        + spell(key.parent())
        + " "
        + parent
        + " ON "
        + equal(parent, key.parentColumns(), key.columns(), name -> column(child, name));
  }

  /** Holds the columns to parameters of the parent row. */
  static String where(String alias, List<String> columns, List<String> parameters) {
    return "WHERE " + equal(alias, columns, parameters, name -> ":" + name);
  }

  static boolean canBind(List<String> columns) {
    return columns.stream().allMatch(PARAMETER.asMatchPredicate());
  }

  /** Any name may be a keyword. */
  static String column(String alias, String name) {
    return alias + "." + Sql.quote(name);
  }

  private static String equal(
      String alias, List<String> columns, List<String> others, UnaryOperator<String> spelling) {
    return IntStream.range(0, columns.size())
        .mapToObj(i -> column(alias, columns.get(i)) + " = " + spelling.apply(others.get(i)))
        .collect(joining(" AND "));
  }

  private String spell(TableName table) {
    return table.database().equals(home) ? Sql.quote(table.name()) : table.quoted();
  }
}
