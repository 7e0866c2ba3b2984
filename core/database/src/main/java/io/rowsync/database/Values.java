package io.rowsync.database;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigInteger;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.regex.Pattern;

/** Converts one value between the server's bytes and its text in a key. */
public final class Values {
  private static final Pattern INTEGER = Pattern.compile("-?\\d{1,20}");
  private static final Pattern NUMBER =
      Pattern.compile("-?\\d+(\\.\\d+)?([eE][-+]?\\d{1,3})?|NaN|-?Infinity");
  private static final Pattern UUID_TEXT =
      Pattern.compile("(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}");
  private static final Pattern HEX = Pattern.compile("[0-9a-f]*");
  private static final Pattern DATE =
      Pattern.compile("\\d{4,7}-\\d\\d-\\d\\d( [\\d:.]{8,18})?( BC)?|-?infinity");
  private static final Pattern TIME = Pattern.compile("-?[\\d:.]{8,16}");

  private Values() {}

  public static String text(SqlType type, byte[] value) {
    return switch (type) {
      case INTEGER, UNSIGNED_BIGINT, DECIMAL, FLOAT, DOUBLE -> {
        int start = zeroFill(value);
        yield new String(value, start, value.length - start, ISO_8859_1);
      }
      case ONE_BIT, BITS, SIXTY_FOUR_BITS -> new BigInteger(1, value).toString();
      case BINARY, POINT, GEOMETRY, PACKED_VECTOR -> HexFormat.of().formatHex(value);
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
      case UUID -> UUID_TEXT.matcher(text).matches();
      case BOOLEAN -> text.equals("true") || text.equals("false");
      case TIME -> TIME.matcher(text).matches();
      default -> true;
    };
  }

  /** An instant as the text of a time in UTC, with no zeros at the end of its fraction. */
  public static String text(Instant instant) {
    return DateTimeFormatter.ISO_LOCAL_DATE_TIME
        .format(instant.atOffset(ZoneOffset.UTC))
        .replace('T', ' ');
  }

  /** Whether a number's text is not NaN or an infinity, which JSON cannot hold. */
  static boolean isFinite(byte[] number) {
    return Character.isDigit(number[number.length - 1]);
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
