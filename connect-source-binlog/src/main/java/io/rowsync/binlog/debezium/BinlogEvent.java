package io.rowsync.binlog.debezium;

import java.util.regex.Pattern;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** What the binlog said. */
public sealed interface BinlogEvent {
  /** From where the event's transaction would be read again. */
  Position resumeAt();

  /** The event's own place, with its transaction's GTID if it has one. */
  Position place();

  /**
   * A changed row. With neither image, the table was truncated.
   *
   * @param table the database and name, in lower case
   * @param epochMillis when the statement began, by the server's clock
   */
  record RowChange(
      Position resumeAt,
      Position place,
      String table,
      @Nullable Struct before,
      @Nullable Struct after,
      long epochMillis)
      implements BinlogEvent {}

  /** A statement that changed a definition. */
  record Ddl(
      Position resumeAt,
      Position place,
      String database,
      String tables,
      String sql,
      long epochMillis)
      implements BinlogEvent {
    private static final Pattern MOVES_A_TABLE = Pattern.compile("(?i)\\b(RENAME|EXCHANGE)\\b");

    /** A text that names every table whose rows or columns may have changed. */
    public String subject() {
      return tables.isEmpty() || MOVES_A_TABLE.matcher(sql).find() ? sql : tables;
    }
  }

  /** Nothing of interest happened up to here. */
  record Heartbeat(Position resumeAt) implements BinlogEvent {
    @Override
    public Position place() {
      return resumeAt;
    }
  }
}
