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
 * @param firstOffset of the earliest record that this write stands for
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
    long memory,
    long firstOffset) {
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

  /** This write, holding the offset of one that it supersedes. */
  Write standingFor(Write earlier) {
    return new Write(
        record,
        action,
        index,
        id,
        routing,
        version,
        json,
        shape,
        memory,
        Math.min(firstOffset, earlier.firstOffset));
  }

  /** Whether Elasticsearch would refuse this write after the earlier one to the same id. */
  boolean losesTo(Write earlier) {
    return isVersioned() && version < earlier.version && isComparableTo(earlier);
  }

  /** Whether this write leaves the same document with or without the earlier one to the same id. */
  boolean supersedes(Write earlier) {
    if (!isComparableTo(earlier) || version < earlier.version) {
      return false;
    }
    return action != Action.UPSERT
        || (shape != null && shape.overwritesAllItsFields() && shape.equals(earlier.shape));
  }

  /** Another routing is another document, and another partition has its own offsets. */
  private boolean isComparableTo(Write other) {
    return Objects.equals(routing, other.routing)
        && isVersioned() == other.isVersioned()
        && partition().equals(other.partition());
  }
}
