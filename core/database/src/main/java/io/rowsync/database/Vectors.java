package io.rowsync.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads values of {@link SqlType#VECTOR} and {@link SqlType#PACKED_VECTOR}. */
public final class Vectors {
  private static final Pattern BRACKETS = Pattern.compile("(?s)^[\\[{(](.*)[]})]$");

  private Vectors() {}

  /** 0 if the value is empty or no vector. */
  public static int dimensions(SqlType type, byte[] value) {
    if (type == SqlType.PACKED_VECTOR) {
      return value.length % Float.BYTES == 0 ? value.length / Float.BYTES : 0;
    }
    List<BigDecimal> numbers = parse(new String(value, UTF_8));
    return numbers == null ? 0 : numbers.size();
  }

  /** What is no vector is written as text, so that the index refuses that one document. */
  static void write(SqlType type, byte[] value, JsonGenerator json) throws IOException {
    if (type == SqlType.PACKED_VECTOR) {
      writePacked(value, json);
      return;
    }
    String text = new String(value, UTF_8);
    List<BigDecimal> numbers = parse(text);
    if (numbers == null) {
      json.writeString(text);
    } else if (numbers.isEmpty()) {
      json.writeNull();
    } else {
      json.writeStartArray();
      for (BigDecimal number : numbers) {
        json.writeNumber(number);
      }
      json.writeEndArray();
    }
  }

  private static void writePacked(byte[] value, JsonGenerator json) throws IOException {
    if (value.length == 0) {
      json.writeNull();
    } else if (value.length % Float.BYTES != 0) {
      json.writeString(Base64.getEncoder().encodeToString(value));
    } else {
      FloatBuffer floats = ByteBuffer.wrap(value).order(ByteOrder.LITTLE_ENDIAN).asFloatBuffer();
      json.writeStartArray();
      while (floats.hasRemaining()) {
        json.writeNumber(floats.get());
      }
      json.writeEndArray();
    }
  }

  private static @Nullable List<BigDecimal> parse(String text) {
    String numbers = BRACKETS.matcher(text.strip()).replaceFirst("$1");
    if (numbers.isBlank() || numbers.equals("null")) {
      return List.of();
    }
    try {
      return Stream.of(numbers.split(",", -1)).map(one -> new BigDecimal(one.strip())).toList();
    } catch (NumberFormatException e) {
      return null;
    }
  }
}
