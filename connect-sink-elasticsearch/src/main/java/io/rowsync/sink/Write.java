package io.rowsync.sink;

import java.util.Objects;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/**
 * One change to one document.
 *
 * @param json null for a delete
 * @param shape null when the field types are unknown
 * @param memory an estimate of the heap that the write and its record hold
 */
@SuppressWarnings("ArrayRecordComponent") // Copying a document is what the sink avoids.
record Write(
    SinkRecord record,
    Action action,
    String index,
    String id,
    @Nullable String routing,
    long version,
    byte @Nullable [] json,
    @Nullable Shape shape,
    long memory) {
  static final long UNVERSIONED = -1;

  enum Action {
    INDEX("index"),
    UPSERT("update"),
    DELETE("delete");

    private final String bulkName;

    Action(String bulkName) {
      this.bulkName = bulkName;
    }

    String bulkName() {
      return bulkName;
    }
  }

  boolean isVersioned() {
    return version != UNVERSIONED;
  }

  /** Offsets belong to the topic that was read, whatever a transform has renamed it to. */
  TopicPartition partition() {
    return new TopicPartition(record.originalTopic(), record.originalKafkaPartition());
  }

  int requestBytes() {
    return BulkBody.FRAME_BYTES + id.length() + (json == null ? 0 : json.length);
  }

  /** Whether Elasticsearch would refuse this write after the earlier one to the same id. */
  boolean losesTo(Write earlier) {
    return isVersioned() && version < earlier.version && Objects.equals(routing, earlier.routing);
  }

  /** Whether this write leaves the same document with or without the earlier one to the same id. */
  boolean supersedes(Write earlier) {
    if (!Objects.equals(routing, earlier.routing)
        || isVersioned() != earlier.isVersioned()
        || version < earlier.version) {
      return false;
    }
    return action != Action.UPSERT
        || (shape != null && shape.overwritesAllItsFields() && shape.equals(earlier.shape));
  }
}
