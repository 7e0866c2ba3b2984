package io.rowsync.record;

import java.util.Map;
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

  public static boolean is(ConnectRecord<?> record) {
    return record.headers().lastWithName(HEADER) != null;
  }
}
