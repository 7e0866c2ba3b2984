package io.rowsync.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonStreamContext;
import java.io.IOException;
import java.util.HexFormat;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Writes the values that the field rules {@code boolean} and {@code uuid} give a meaning. */
final class RuledValues {
  private static final Pattern FALSE = Pattern.compile("(?i)f|false|n|no|off|-?0+(\\.0*)?");
  private static final Pattern TRUE =
      Pattern.compile("(?i)t|true|y|yes|on|-?\\d+(\\.\\d*)?(e[-+]?\\d+)?");
  private static final int UUID_BYTES = 16;
  private static final Pattern UUID =
      Pattern.compile(
          "\\{?(\\p{XDigit}{8})-?(\\p{XDigit}{4})-?(\\p{XDigit}{4})-?(\\p{XDigit}{4})-?(\\p{XDigit}{12})}?");

  private RuledValues() {}

  static void writeFlag(byte[] value, JsonGenerator json) throws IOException {
    String text = new String(value, UTF_8).strip();
    if (text.isEmpty()) {
      json.writeNull();
    } else if (FALSE.matcher(text).matches()) {
      json.writeBoolean(false);
    } else if (TRUE.matcher(text).matches()) {
      json.writeBoolean(true);
    } else {
      throw new SetupException(
          "documents",
          "The field %s has the rule boolean, and a row holds '%.20s'. It takes a number, true, false, t, f, yes, no, y, n, on or off. For other words, compare the column in the query."
              .formatted(fieldOf(json.getOutputContext()), text));
    }
  }

  /** Other text is as good a keyword, and stays. Other bytes become hex digits. */
  static void writeUuid(byte[] value, JsonGenerator json, boolean isBinary) throws IOException {
    String text = new String(value, UTF_8);
    if (isBinary && (value.length == UUID_BYTES || !UUID.matcher(text).matches())) {
      text = HexFormat.of().formatHex(value);
    }
    Matcher uuid = UUID.matcher(text);
    json.writeString(
        uuid.matches() ? uuid.replaceFirst("$1-$2-$3-$4-$5").toLowerCase(Locale.ROOT) : text);
  }

  private static String fieldOf(JsonStreamContext place) {
    return place.inArray() ? fieldOf(place.getParent()) : String.valueOf(place.getCurrentName());
  }
}
