package io.rowsync.source.inspect;

import io.rowsync.engine.topics.LayoutTopic;
import io.rowsync.record.HeartbeatRecord;
import org.apache.kafka.clients.producer.ProducerRecord;

/** The records in which the sources keep the layouts of their split topics. */
public final class LayoutRecords {
  public static final String TOPIC = LayoutTopic.NAME;

  private LayoutRecords() {}

  public static boolean isOf(String topic, String key) {
    return key.startsWith(topic + " ");
  }

  public static ProducerRecord<String, String> deletion(String key) {
    var tombstone = new ProducerRecord<String, String>(TOPIC, 0, key, null);
    HeartbeatRecord.mark(tombstone.headers());
    return tombstone;
  }
}
