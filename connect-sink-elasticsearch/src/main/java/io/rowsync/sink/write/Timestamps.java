package io.rowsync.sink.write;

import io.rowsync.json.DocumentWriter;
import io.rowsync.json.Json;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/** Gives a document the time that a data stream demands of it. */
record Timestamps(List<String> fields) {
  private static final String FIELD = "@timestamp";

  byte[] addTo(byte[] json, @Nullable Long recordTime) {
    Map<Object, Object> document =
        new LinkedHashMap<>((Map<?, ?>) Objects.requireNonNull(Json.parse(json)));
    if (fields.isEmpty() && document.get(FIELD) != null) {
      return json;
    }
    document.put(FIELD, time(document, recordTime));
    return DocumentWriter.write(null, document);
  }

  private Object time(Map<?, ?> document, @Nullable Long recordTime) {
    if (fields.isEmpty() && recordTime != null) {
      return recordTime;
    }
    for (String field : fields) {
      Object time = RecordFields.read(document, field);
      if (time != null) {
        return time;
      }
    }
    throw new DataException(
        "A data stream needs a time, and it has no value for "
            + (fields.isEmpty() ? FIELD : String.join(" or ", fields))
            + ".");
  }
}
