package io.rowsync.binlog;

import io.rowsync.binlog.debezium.BinlogEvent;
import io.rowsync.database.TableName;

/** One reason for a definition to care about a table's changes. */
interface Watch {
  TableName table();

  void see(BinlogEvent.RowChange change, Findings findings);
}
