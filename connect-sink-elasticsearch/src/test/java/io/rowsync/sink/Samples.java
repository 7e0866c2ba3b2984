package io.rowsync.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rowsync.json.JsonDocument;
import io.rowsync.record.EntryHeader;
import io.rowsync.record.TypesHeader;
import io.rowsync.sink.config.SinkConfig;
import io.rowsync.sink.write.Translator;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.sink.SinkRecord;

/** Settings and records for tests. */
public final class Samples {
  private Samples() {}

  public static Map<String, String> settings(String... pairs) {
    var settings = new HashMap<>(Map.of("connection.url", "http://127.0.0.1:9200"));
    for (int i = 0; i < pairs.length; i += 2) {
      settings.put(pairs[i], pairs[i + 1]);
    }
    return settings;
  }

  public static Translator translator(String... pairs) {
    return new Translator(new SinkConfig(settings(pairs)), false);
  }

  public static SinkRecord record(Object key, Object value) {
    return record(0, 5, key, value);
  }

  public static SinkRecord record(int partition, long offset, Object key, Object value) {
    return new SinkRecord(
        "Items",
        partition,
        null,
        key,
        value instanceof Struct struct ? struct.schema() : null,
        value,
        offset);
  }

  public static SinkRecord versioned(long version, SinkRecord record) {
    record
        .headers()
        .addString(
            EntryHeader.NAME, EntryHeader.encode(ByteBuffer.allocate(9).putLong(version).array()));
    return record;
  }

  public static Struct document(String types, String json) {
    return new JsonDocument(TypesHeader.decode("rt1_" + types), json.getBytes(UTF_8));
  }
}
