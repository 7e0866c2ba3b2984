package io.rowsync.reader;

import io.rowsync.elasticsearch.search.Hit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.source.SourceRecord;

/** A part that this task reads. */
record Assigned(Part part, Position position, PartReader reader) {

  /** Only the last record of a page moves the offset, so a page is sent whole or sent again. */
  List<SourceRecord> read(RecordMaker maker) {
    Map<String, ?> before = position.toOffset();
    List<Hit> hits = reader.read();
    Map<String, ?> partition = part.partition();
    List<SourceRecord> records = new ArrayList<>(hits.size());
    for (Hit hit : hits) {
      boolean isLast = records.size() == hits.size() - 1;
      records.add(maker.make(hit, partition, isLast ? position.toOffset() : before));
    }
    return records;
  }

  boolean isFinished() {
    return position.floor == Position.END;
  }
}
