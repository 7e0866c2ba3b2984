package io.rowsync.database;

import static java.util.stream.Collectors.joining;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The part of a dialect that spells the statements that Rowsync composes. */
public abstract class Syntax {
  /** So many values can be bound in every dialect that takes queries. */
  public static final int MOST_VALUES_ANYWHERE = 65_535;

  private static final int LONGEST_NAME = 63;

  /** Text in single quotes and hints are matched only to be passed over. */
  private static final Pattern NAME = Pattern.compile("'[^']*+'|/\\*.*?\\*/|`((?:[^`]++|``)*+)`");

  /** Statements are composed with names in backticks. This gives them the server's quotes. */
  public String spell(String sql) {
    return NAME.matcher(sql).replaceAll(found -> Matcher.quoteReplacement(doubleQuoted(found)));
  }

  /** Whether Rowsync knows the dialect well enough to rewrite a user's queries in it. */
  public boolean takesQueries() {
    return true;
  }

  /** Whether the server is MySQL or MariaDB, which have an SQL mode and a binlog. */
  public boolean isMySql() {
    return false;
  }

  /** How many values one statement may bind. */
  public abstract int mostValues();

  /** What follows ORDER BY to skip some rows and then take some. */
  public String limit(int skipped, int taken) {
    return " LIMIT " + taken + (skipped == 0 ? "" : " OFFSET " + skipped);
  }

  /** A join that reads its left side first, where the server might not. */
  public String orderedJoin() {
    return " JOIN ";
  }

  /** Whether a TIMESTAMP comes in the session's zone with nothing to say which that is. */
  public boolean hidesZoneOfInstants() {
    return false;
  }

  /** The server's clock, as a column of this type holds it. */
  public String now(SqlType type) {
    return "CURRENT_TIMESTAMP";
  }

  /** Some hours after a time; empty where no spelling of that can be relied on. */
  public Optional<String> hoursAfter(String time, int hours) {
    return Optional.of(time + " + INTERVAL '" + hours + "' HOUR");
  }

  /** What stands for an instant among a statement's values. */
  public Object instant(Instant instant) {
    return new Parameter(SqlType.TIMESTAMP, Values.text(instant));
  }

  /** A value in a form that functions for text take. */
  public String asText(String expression, SqlType type) {
    return expression;
  }

  /**
   * A 32-bit hash of some columns, such that sums of it tell rows apart: NULL differs from empty
   * text, and values that two rows have swapped do not cancel. Empty if the server has none.
   */
  public Optional<String> rowHash(int salt, KeyColumns columns) {
    return Optional.empty();
  }

  /**
   * Compares columns with values as two rows, in the form for which the server uses an index.
   *
   * @param operator one of {@code < <= > >=}
   */
  protected Sql compareRows(List<String> columns, String operator, List<Object> values) {
    List<Sql> alternatives = new ArrayList<>();
    StringBuilder equalSoFar = new StringBuilder();
    for (int i = 0; i < columns.size(); i++) {
      String test = i == columns.size() - 1 ? operator : operator.substring(0, 1);
      alternatives.add(new Sql(equalSoFar + columns.get(i) + test + "?", values.subList(0, i + 1)));
      equalSoFar.append(columns.get(i)).append("=? AND ");
    }
    return Sql.join(" OR ", alternatives).parenthesised();
  }

  protected Sql between(List<String> columns, List<Object> after, List<Object> through) {
    return compareRows(columns, ">", after).and(compareRows(columns, "<=", through));
  }

  /** The statement that lets a table be read in the order of a column and then its key. */
  public String indexToPoll(Table table, Column column) {
    return createIndex(
        table, Stream.concat(Stream.of(column), table.key().stream()).distinct().toList());
  }

  public String createIndex(Table table, List<Column> columns) {
    String name =
        table.name().name() + columns.stream().map(Column::name).collect(joining("_", "_", "_idx"));
    return spell(
        "CREATE INDEX %s ON %s (%s)"
            .formatted(
                Sql.quote(name.substring(Math.max(0, name.length() - LONGEST_NAME))),
                table.name().quoted(),
                columns.stream().map(column -> Sql.quote(column.name())).collect(joining(", "))));
  }

  private static String doubleQuoted(MatchResult found) {
    String name = found.group(1);
    return name == null ? found.group() : '"' + name.replace("``", "`").replace("\"", "\"\"") + '"';
  }
}
