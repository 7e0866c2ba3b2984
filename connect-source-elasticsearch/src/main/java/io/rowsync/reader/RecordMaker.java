package io.rowsync.reader;

import io.rowsync.elasticsearch.search.Columns;
import io.rowsync.elasticsearch.search.Hit;
import io.rowsync.record.RoutedId;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.source.SourceRecord;

/** Makes records with the keys that the sink takes for an id and its routing. */
final class RecordMaker {
  private static final String INDEX_HEADER = "rowsync.index";

  private final String topic;
  private final Columns columns;
  private final ValueForm form;

  RecordMaker(ReaderConfig config) {
    topic = config.topic();
    columns = config.columns();
    form = ValueForm.of(config);
  }

  SourceRecord make(Hit hit, Map<String, ?> partition, Map<String, ?> offset) {
    String routing = Objects.requireNonNullElse(hit.routing(), "");
    SchemaAndValue value = form.value(hit, columns);
    SourceRecord record =
        new SourceRecord(
            partition,
            offset,
            topic,
            RoutedId.keySchema(routing),
            RoutedId.key(hit.id(), routing),
            value.schema(),
            value.value());
    record.headers().addString(INDEX_HEADER, hit.index());
    return record;
  }
}
