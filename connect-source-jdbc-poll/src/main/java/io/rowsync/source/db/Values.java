package io.rowsync.source.db;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.HexFormat;
import java.util.regex.Pattern;

/** Converts one value between the server's bytes, its text in a key, and a bound parameter. */
public final class Values {
  private static final Pattern INTEGER = Pattern.compile("-?\\d{1,20}");
  private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?(e-?\\d{1,3})?");
  private static final Pattern HEX = Pattern.compile("[0-9a-f]*");
  private static final Pattern DATE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d( [\\d:.]{8,15})?");
  private static final Pattern TIME = Pattern.compile("-?[\\d:.]{8,16}");

  private Values() {}

  public static String text(SqlType type, byte[] value) {
    return switch (type) {
      case INTEGER, UNSIGNED_BIGINT, DECIMAL, FLOAT, DOUBLE -> {
        int start = zeroFill(value);
        yield new String(value, start, value.length - start, ISO_8859_1);
      }
      case ONE_BIT, BITS, SIXTY_FOUR_BITS -> new BigInteger(1, value).toString();
      case BINARY, POINT, GEOMETRY -> HexFormat.of().formatHex(value);
      default -> new String(value, UTF_8);
    };
  }

  /** Whether a column of this type could have given the text. */
  public static boolean fits(SqlType type, String text) {
    return switch (type) {
      case INTEGER, UNSIGNED_BIGINT, ONE_BIT, BITS, SIXTY_FOUR_BITS ->
          INTEGER.matcher(text).matches();
      case DECIMAL, FLOAT, DOUBLE -> NUMBER.matcher(text).matches();
      case BINARY, POINT, GEOMETRY -> text.length() % 2 == 0 && HEX.matcher(text).matches();
      case DATE, DATETIME, TIMESTAMP -> DATE.matcher(text).matches();
      case TIME -> TIME.matcher(text).matches();
      default -> true;
    };
  }

  /** Numbers are bound as numbers: against text the server would compare them as doubles. */
  public static Object parameter(SqlType type, String text) {
    return switch (type) {
      case INTEGER, UNSIGNED_BIGINT, DECIMAL, ONE_BIT, BITS, SIXTY_FOUR_BITS ->
          new BigDecimal(text);
      case FLOAT, DOUBLE -> Double.valueOf(text);
      case BINARY, POINT, GEOMETRY -> HexFormat.of().parseHex(text);
      default -> text;
    };
  }

  /** A parameter for a trial run. A number must be one, since it can decide a column's type. */
  public static Object sample(SqlType type) {
    return switch (type) {
      case INTEGER, UNSIGNED_BIGINT, ONE_BIT, BITS, SIXTY_FOUR_BITS -> BigDecimal.ZERO;
      case DECIMAL, FLOAT, DOUBLE -> new BigDecimal("0.0");
      case BINARY -> new byte[0];
      default -> Sql.NULL;
    };
  }

  /** How many leading zeros ZEROFILL added to a number. */
  static int zeroFill(byte[] number) {
    int zeros = 0;
    while (zeros + 1 < number.length
        && number[zeros] == '0'
        && Character.isDigit(number[zeros + 1])) {
      zeros++;
    }
    return zeros;
  }
}
