package io.rowsync.database;

import static java.util.stream.Collectors.joining;

import java.math.BigInteger;
import java.util.stream.IntStream;

/**
 * Deals keys out evenly to a number of shares, on MySQL, MariaDB and PostgreSQL. Topics are
 * partitioned by it, so no key's share may ever change.
 */
public record KeyHash(int shares) {
  /** The last prime below 2^32. Every hash is less, or within four of it. */
  private static final long PRIME = 4_294_967_291L;

  /** The golden section of the prime, which spreads keys that rise by any fixed step. */
  private static final long FACTOR = 1_640_531_525L;

  public int shareOf(BigInteger key) {
    long rest = Math.abs(key.remainder(BigInteger.valueOf(PRIME)).longValue());
    return (int) (rest * FACTOR % PRIME / width());
  }

  /** The condition on one integer column under which {@link #shareOf} gives the share. */
  public Sql ofInteger(KeyColumns key, int share) {
    return isIn(
        "MOD(ABS(MOD(" + key.list() + ", " + PRIME + ")) * " + FACTOR + ", " + PRIME + ")", share);
  }

  /** The condition for any key. It rests on the key's text, whatever its collation. */
  public Sql ofText(Syntax syntax, KeyColumns key, int share) {
    String texts =
        IntStream.range(0, key.size())
            .mapToObj(i -> text(syntax, key.expressions().get(i), key.columns().get(i).type()))
            .collect(joining(", ", "CONCAT_WS(':', ", ")"));
    return isIn(
        syntax.isMySql()
            ? "CRC32(CONCAT(CRC32(" + texts + ")))"
            : "('x' || LEFT(ENCODE(SHA256(CONVERT_TO("
                + texts
                + ", 'UTF8')), 'hex'), 8))::bit(32)::bigint",
        share);
  }

  private static String text(Syntax syntax, String column, SqlType type) {
    if (!syntax.isMySql()) {
      return type == SqlType.TIMESTAMP
          ? "(" + column + " AT TIME ZONE 'UTC')::text"
          : column + "::text";
    }
    return switch (type) {
      case INTEGER, UNSIGNED_BIGINT, DECIMAL, ONE_BIT, BITS, SIXTY_FOUR_BITS -> column + "+0";
      case BINARY -> "HEX(" + column + ")";
      default -> "CONVERT(" + column + " USING utf8mb4) COLLATE utf8mb4_bin";
    };
  }

  private Sql isIn(String hash, int share) {
    return Sql.of(hash + " BETWEEN " + share * width() + " AND " + ((share + 1) * width() - 1));
  }

  private long width() {
    return (1L << Integer.SIZE) / shares + 1;
  }
}
