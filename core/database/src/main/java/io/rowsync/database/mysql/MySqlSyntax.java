package io.rowsync.database.mysql;

import static java.util.stream.Collectors.joining;

import io.rowsync.database.Column;
import io.rowsync.database.KeyColumns;
import io.rowsync.database.Sql;
import io.rowsync.database.SqlType;
import io.rowsync.database.Syntax;
import io.rowsync.database.Table;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** The SQL of MySQL and MariaDB. */
public final class MySqlSyntax extends Syntax {
  public static final Syntax INSTANCE = new MySqlSyntax();

  private MySqlSyntax() {}

  @Override
  public String spell(String sql) {
    return sql;
  }

  @Override
  public boolean isMySql() {
    return true;
  }

  @Override
  public int mostValues() {
    return Integer.MAX_VALUE;
  }

  @Override
  public String orderedJoin() {
    return " STRAIGHT_JOIN ";
  }

  @Override
  public boolean hidesZoneOfInstants() {
    return true;
  }

  @Override
  public String now(SqlType type) {
    return type == SqlType.TIMESTAMP
        ? "NOW(6)"
        : "CONVERT_TZ(NOW(6), '+00:00', @@global.time_zone)";
  }

  @Override
  public Object instant(Instant instant) {
    return Sql.of(
        "FROM_UNIXTIME(?)",
        BigDecimal.valueOf(instant.getEpochSecond())
            .add(BigDecimal.valueOf(instant.get(ChronoField.MICRO_OF_SECOND), 6)));
  }

  /**
   * The binary separator lets collations mix, and no text in UTF-8 has its bytes. CONCAT_WS skips a
   * NULL with its separator, which the marks between the values show. A CRC is linear, so swapped
   * values could cancel in a sum; the CRC of its digits is not.
   */
  @Override
  public Optional<String> rowHash(int salt, KeyColumns columns) {
    return Optional.of(
        IntStream.range(0, columns.size())
            .mapToObj(i -> hashable(columns.expressions().get(i), columns.columns().get(i).type()))
            .collect(
                joining(
                    ",0xFE,",
                    "CRC32(CRC32(CONCAT_WS(CAST(0xFF" + "FD".repeat(salt) + " AS BINARY),",
                    ")))")));
  }

  /** A FLOAT prints rounded, and a long value could take the row past max_allowed_packet. */
  private static String hashable(String column, SqlType type) {
    return switch (type) {
      case INTEGER, UNSIGNED_BIGINT, DECIMAL, DATE, DATETIME, TIMESTAMP, TIME, STRING, ENUM, SET ->
          column;
      case FLOAT, DOUBLE -> column + "+0e0";
      case ONE_BIT, BITS, SIXTY_FOUR_BITS -> column + "+0";
      case TEXT -> "CRC32(" + column + ")";
      default -> "CRC32(CAST(" + column + " AS BINARY))";
    };
  }

  /** The server adds the key to every index by itself. */
  @Override
  public String indexToPoll(Table table, Column column) {
    return createIndex(table, List.of(column));
  }
}
