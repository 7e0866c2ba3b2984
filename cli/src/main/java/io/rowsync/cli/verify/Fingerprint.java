package io.rowsync.cli.verify;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.rowsync.elasticsearch.Reply;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;

/** A 64-bit hash of a JSON document. */
enum Fingerprint {
  OF_BYTES,
  /** The order of members, white space, escapes and the spelling of a number make no difference. */
  OF_VALUE;

  private static final Hasher64 HASHER = Hashing.komihash5_0();

  long of(byte[] json) {
    if (this == OF_BYTES) {
      return HASHER.hashBytesToLong(json);
    }
    try (JsonParser parser = Reply.JSON.createParser(json)) {
      parser.nextToken();
      return value(parser);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static long mix(long first, long second) {
    return HASHER.hashLongLongToLong(first, second);
  }

  static long text(String text) {
    return HASHER.hashCharsToLong(text);
  }

  private static long value(JsonParser parser) throws IOException {
    JsonToken token = parser.currentToken();
    long hash = 0;
    switch (token) {
      case START_OBJECT -> {
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
          parser.nextToken();
          hash += mix(text(name), value(parser));
        }
      }
      case START_ARRAY -> {
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          hash = mix(hash, value(parser));
        }
      }
      case VALUE_STRING -> hash = text(parser.getText());
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> {
        return number(parser.getDecimalValue().stripTrailingZeros());
      }
      default -> {}
    }
    return mix(token.id(), hash);
  }

  private static long number(BigDecimal number) {
    long digits = HASHER.hashBytesToLong(number.unscaledValue().toByteArray());
    return mix(digits, number.scale());
  }
}
