package io.rowsync.database;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The part of a dialect that spells the statements that Rowsync composes. */
public enum Syntax {
  MYSQL,
  POSTGRESQL,
  /** For any other database. */
  STANDARD;

  private static final int LONGEST_NAME = 63;

  /** Text in single quotes and hints are matched only to be passed over. */
  private static final Pattern NAME = Pattern.compile("'[^']*+'|/\\*.*?\\*/|`((?:[^`]++|``)*+)`");

  /** Statements are composed with names in backticks. This gives them the server's quotes. */
  public String spell(String sql) {
    return this == MYSQL
        ? sql
        : NAME.matcher(sql).replaceAll(found -> Matcher.quoteReplacement(doubleQuoted(found)));
  }

  /** How many values one statement may bind. */
  public int mostValues() {
    return switch (this) {
      case MYSQL -> Integer.MAX_VALUE;
      case POSTGRESQL -> 65_535;
      case STANDARD -> 1000;
    };
  }

  /** What follows ORDER BY to skip some rows and then take some. */
  public String limit(int skipped, int taken) {
    return this == STANDARD
        ? " OFFSET " + skipped + " ROWS FETCH FIRST " + taken + " ROWS ONLY"
        : " LIMIT " + taken + (skipped == 0 ? "" : " OFFSET " + skipped);
  }

  /** A join that reads its left side first, where the server might not. */
  public String orderedJoin() {
    return this == MYSQL ? " STRAIGHT_JOIN " : " JOIN ";
  }

  /** Whether a TIMESTAMP comes in the session's zone with nothing to say which that is. */
  public boolean hidesZoneOfInstants() {
    return this == MYSQL;
  }

  /** The server's clock, as a column of this type holds it. */
  public String now(SqlType type) {
    if (this != MYSQL) {
      return "CURRENT_TIMESTAMP";
    }
    return type == SqlType.TIMESTAMP
        ? "NOW(6)"
        : "CONVERT_TZ(NOW(6), '+00:00', @@global.time_zone)";
  }

  /** Some hours after a time; empty where no spelling of that can be relied on. */
  public Optional<String> hoursAfter(String time, int hours) {
    return this == STANDARD
        ? Optional.empty()
        : Optional.of(time + " + INTERVAL '" + hours + "' HOUR");
  }

  /** What stands for an instant among a statement's values. */
  public Object instant(Instant instant) {
    if (this != MYSQL) {
      return new Parameter(SqlType.TIMESTAMP, Values.text(instant));
    }
    return Sql.of(
        "FROM_UNIXTIME(?)",
        BigDecimal.valueOf(instant.getEpochSecond())
            .add(BigDecimal.valueOf(instant.get(ChronoField.MICRO_OF_SECOND), 6)));
  }

  /** The statement that lets a table be read in the order of a column and then its key. */
  public String indexToPoll(Table table, Column column) {
    // MySQL adds the key to every index by itself.
    Stream<Column> key = this == MYSQL ? Stream.empty() : table.key().stream();
    return createIndex(table, Stream.concat(Stream.of(column), key).distinct().toList());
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
