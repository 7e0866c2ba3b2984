package io.rowsync.database;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.Base64Variants;
import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.rowsync.record.GeoJsonWriter;
import java.io.IOException;
import java.math.BigInteger;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** Writes a column's value, given as the server's bytes, into a document. Not thread-safe. */
public final class ValueWriter {
  private static final ObjectMapper EXACT_JSON =
      JsonMapper.builder(
              JsonFactory.builder()
                  .streamReadConstraints(
                      StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build())
                  .build())
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .build();

  private final Wire wire;
  private final DateWriter dates;
  private char[] digits = {};

  ValueWriter(Wire wire, @Nullable ZoneId dateTimeZone) {
    this.wire = wire;
    this.dates = new DateWriter(dateTimeZone);
  }

  public void write(SqlType type, byte[] value, JsonGenerator json) throws IOException {
    switch (type) {
      case INTEGER, UNSIGNED_BIGINT -> writeDigits(value, json);
      case DECIMAL, FLOAT, DOUBLE -> writeFraction(type, value, json);
      case BOOLEAN -> json.writeBoolean(value[0] == 't');
      // Out of a temporary table the server may send the digit and not the bit.
      case ONE_BIT -> json.writeBoolean(new BigInteger(1, value).testBit(0));
      case BITS, SIXTY_FOUR_BITS -> json.writeNumber(new BigInteger(1, value));
      case DATE, DATETIME, TIMESTAMP -> dates.write(type, value, json);
      case EPOCH_SECONDS -> dates.writeEpoch(value, json);
      case TIME, STRING, TEXT, ENUM, UUID, LABEL -> json.writeUTF8String(value, 0, value.length);
      case LAT_LON -> json.writeString(value.length == 0 ? null : new String(value, UTF_8));
      case SET -> writeSplit(new String(value, UTF_8), ",", json);
      case JSON -> writeJson(value, json);
      case BINARY -> json.writeBinary(Base64Variants.MIME_NO_LINEFEEDS, value, 0, value.length);
      case POINT, GEOMETRY -> GeoJsonWriter.write(value, json);
      case MONEY -> json.writeNumber(wire.amount(value));
      case VECTOR, PACKED_VECTOR -> Vectors.write(type, value, json);
      case FLAG -> RuledValues.writeFlag(value, json);
      case BINARY_UUID, TEXT_UUID ->
          RuledValues.writeUuid(value, json, type == SqlType.BINARY_UUID);
      default -> writeArray(requireNonNull(type.element()), value, json);
    }
  }

  /** Writes the parts between separators as an array; an empty text has none. */
  public static void writeSplit(String text, String separator, JsonGenerator json)
      throws IOException {
    json.writeStartArray();
    for (int start = 0; !text.isEmpty() && start <= text.length(); ) {
      int found = text.indexOf(separator, start);
      int end = found < 0 ? text.length() : found;
      json.writeString(text.substring(start, end));
      start = end + separator.length();
    }
    json.writeEndArray();
  }

  private void writeArray(SqlType element, byte[] array, JsonGenerator json) throws IOException {
    String column = json.getOutputContext().getCurrentName();
    json.writeStartArray();
    for (byte[] value : wire.elements(element, array, column)) {
      if (value == null) {
        json.writeNull();
      } else {
        write(element, value, json);
      }
    }
    json.writeEndArray();
  }

  private void writeFraction(SqlType type, byte[] number, JsonGenerator json) throws IOException {
    if (!Values.isFinite(number)) {
      json.writeNull();
    } else if (type == SqlType.FLOAT) {
      json.writeNumber(Float.parseFloat(new String(number, ISO_8859_1)));
    } else if (type == SqlType.DOUBLE) {
      json.writeNumber(Double.parseDouble(new String(number, ISO_8859_1)));
    } else {
      writeDigits(number, json);
    }
  }

  private void writeDigits(byte[] number, JsonGenerator json) throws IOException {
    if (digits.length < number.length) {
      digits = new char[number.length];
    }
    int length = 0;
    for (int i = Values.zeroFill(number); i < number.length; i++) {
      digits[length++] = (char) number[i];
    }
    json.writeNumber(digits, 0, length);
  }

  /** Parsed and written anew, because MariaDB keeps line breaks and repeated names as typed. */
  private static void writeJson(byte[] value, JsonGenerator json) throws IOException {
    String text = new String(value, UTF_8);
    JsonNode tree;
    try {
      tree = EXACT_JSON.readTree(text);
    } catch (JacksonException notJson) {
      json.writeString(text);
      return;
    }
    EXACT_JSON.writeTree(json, tree);
  }
}
