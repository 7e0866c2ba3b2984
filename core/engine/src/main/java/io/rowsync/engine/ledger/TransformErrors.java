package io.rowsync.engine.ledger;

import io.rowsync.record.EntryHeader;
import org.apache.kafka.connect.errors.ConnectException;

/** What a source transform must not do, since the topic is the ledger. */
public final class TransformErrors {
  private TransformErrors() {}

  public static ConnectException changedTopic(String topic, String renamed) {
    return new ConnectException(
        "A transform sent a record of topic "
            + topic
            + " to "
            + renamed
            + ", where Rowsync cannot read it back."
            + " Remove it, and name the topic with topic.prefix or documents.NAME.topic, or the index with the sink's index.");
  }

  public static ConnectException lostTombstone(String topic) {
    return new ConnectException(
        "A delete for topic "
            + topic
            + " was dropped or rewritten by a transform, or skipped under errors.tolerance."
            + " Keep transforms off deletes with a negated RecordIsTombstone predicate, or set delete.enabled=false to keep documents.");
  }

  /** Connect stores no offset for a dropped record, so the status and position would go stale. */
  public static ConnectException lostHeartbeat() {
    return new ConnectException(
        "An empty record for heartbeat.topic was dropped by a transform, or skipped under errors.tolerance."
            + " Keep transforms off records without a value with a negated RecordIsTombstone predicate."
            + " To keep the documents of deleted rows, remove the filter and set delete.enabled=false.");
  }

  static ConnectException lostHeader(String topic) {
    return new ConnectException(
        "Records reach topic "
            + topic
            + " without their "
            + EntryHeader.NAME
            + " header. Remove the entry of"
            + " transforms, or the header.converter, that drops it.");
  }
}
