package io.rowsync.binlog.debezium;

import java.util.List;
import java.util.Optional;

/** Events as they arrive. No call waits. */
public interface EventSource {
  boolean hasNews();

  /** The events that have arrived, in order. */
  List<BinlogEvent> take();

  /** Why reading ended, once every event before that has been taken. */
  Optional<Throwable> failure();

  void close();
}
