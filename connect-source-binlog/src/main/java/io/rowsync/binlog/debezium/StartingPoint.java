package io.rowsync.binlog.debezium;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.connect.source.SourceTaskContext;
import org.apache.kafka.connect.storage.OffsetStorageReader;

/** Stands in for the worker, and tells Debezium that its stored offset is the given position. */
record StartingPoint(Map<String, String> configs, Position position)
    implements SourceTaskContext, OffsetStorageReader {

  @Override
  public OffsetStorageReader offsetStorageReader() {
    return this;
  }

  @Override
  public <T> Map<String, Object> offset(Map<String, T> partition) {
    Map<String, Object> offset =
        new HashMap<>(Map.of("file", position.file(), "pos", position.offset()));
    if (!position.gtids().isEmpty()) {
      offset.put("gtids", position.gtids());
    }
    return offset;
  }

  @Override
  public <T> Map<Map<String, T>, Map<String, Object>> offsets(
      Collection<Map<String, T>> partitions) {
    return partitions.stream().collect(Collectors.toMap(partition -> partition, this::offset));
  }

  @Override
  public String toString() {
    return position.toString();
  }
}
