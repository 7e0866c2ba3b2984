package io.rowsync.elasticsearch;

import co.elastic.clients.elasticsearch._types.Time;
import co.elastic.clients.json.JsonpMapper;
import co.elastic.clients.json.JsonpSerializable;
import co.elastic.clients.json.jackson.JacksonJsonpMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import jakarta.json.stream.JsonGenerator;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;

/** Writes the typed values of {@code elasticsearch-java} as JSON. */
public final class TypedJson {
  /** The library changes the settings of the mapper that it is given. */
  private static final JsonpMapper MAPPER = new JacksonJsonpMapper(Reply.JSON.copy());

  private TypedJson() {}

  /** For joining a typed value with a user's JSON, which may hold what the types do not know. */
  public static ObjectNode tree(JsonpSerializable value) {
    try {
      return (ObjectNode) Reply.JSON.readTree(bytes(value));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static byte[] bytes(Object value) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (JsonGenerator json = MAPPER.jsonProvider().createGenerator(bytes)) {
      MAPPER.serialize(value, json);
    }
    return bytes.toByteArray();
  }

  public static Time time(Duration duration) {
    return Time.of(time -> time.time(duration.toMillis() + "ms"));
  }
}
