package io.rowsync.record;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Map;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.source.SourceRecord;

/** An empty record that only carries a source's offset. A header tells it from a delete. */
public final class HeartbeatRecord {
  public static final String DEFAULT_TOPIC = "__rowsync-heartbeats";

  private static final String HEADER = "rowsync.heartbeat";
  private static final String FORMAT = "rh1";

  private HeartbeatRecord() {}

  public static SourceRecord of(
      Map<String, ?> partition, Map<String, ?> offset, String topic, String connector) {
    var record =
        new SourceRecord(partition, offset, topic, Schema.STRING_SCHEMA, connector, null, null);
    record.headers().addString(HEADER, FORMAT);
    return record;
  }

  /** Has sinks pass over a record that a plain producer sends. */
  public static void mark(Headers headers) {
    headers.add(HEADER, FORMAT.getBytes(UTF_8));
  }

  public static boolean is(ConnectRecord<?> record) {
    return record.headers().lastWithName(HEADER) != null;
  }
}
