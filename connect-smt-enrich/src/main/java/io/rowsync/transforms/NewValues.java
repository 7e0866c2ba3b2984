package io.rowsync.transforms;

import io.rowsync.record.Memo;
import io.rowsync.record.Records;
import io.rowsync.record.TypesHeader;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.header.Headers;
import org.jspecify.annotations.Nullable;

/** Gives records another value, and keeps their types header true. */
final class NewValues {
  private final Memo<Schema, String> typesHeaders = new Memo<>(TypesHeader::encode);

  /** The types are the new value's, if they are known. A map stays without a schema. */
  <R extends ConnectRecord<R>> R put(R record, @Nullable Object value, @Nullable Schema types) {
    Headers headers = record.headers();
    if (types != null && Records.header(record, TypesHeader.NAME) != null) {
      headers =
          headers
              .duplicate()
              .remove(TypesHeader.NAME)
              .addString(TypesHeader.NAME, typesHeaders.get(types));
    }
    return record.newRecord(
        record.topic(),
        record.kafkaPartition(),
        record.keySchema(),
        record.key(),
        record.value() instanceof Struct ? types : null,
        value,
        record.timestamp(),
        headers);
  }
}
