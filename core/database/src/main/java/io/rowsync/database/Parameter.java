package io.rowsync.database;

import java.math.BigDecimal;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * A column's value on its way back to the server.
 *
 * @param text as {@link Values#text} gives it; null for NULL
 */
public record Parameter(SqlType type, @Nullable String text) {
  /** One for a trial run. A number must be one, since it can decide a column's type. */
  public static Parameter sample(SqlType type) {
    return new Parameter(
        type,
        switch (type) {
          case INTEGER, UNSIGNED_BIGINT, ONE_BIT, BITS, SIXTY_FOUR_BITS -> "0";
          case DECIMAL, FLOAT, DOUBLE -> "0.0";
          case BINARY -> "";
          default -> null;
        });
  }

  /** Numbers are bound as numbers: against text a server would compare them as doubles. */
  public @Nullable Object forDriver() {
    if (text == null) {
      return null;
    }
    return switch (type) {
      case INTEGER, UNSIGNED_BIGINT, DECIMAL, ONE_BIT, BITS, SIXTY_FOUR_BITS ->
          new BigDecimal(text);
      case FLOAT, DOUBLE -> Double.valueOf(text);
      case BOOLEAN -> Boolean.valueOf(text);
      case BINARY, POINT, GEOMETRY, PACKED_VECTOR -> HexFormat.of().parseHex(text);
      default -> text;
    };
  }
}
