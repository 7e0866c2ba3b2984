package io.rowsync.engine.parts;

import java.sql.SQLException;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.kafka.connect.errors.ConnectException;

/**
 * Which keys go to which partition of a topic. It is made before the topic's first record, and
 * never changes.
 *
 * @param id tells it from other layouts, in each record
 * @param keyTypes how each column of the key is compared
 * @param bounds the last key of each part's range. Keys past all of them are dealt out by a hash.
 *     With no bounds, all keys are.
 */
public record Layout(int format, String id, int parts, List<String> keyTypes, List<String> bounds) {
  /** What to do about a topic whose ids would change their partitions. */
  public static final String REMEDY =
      "Stop the connector, delete the topic, resume the connector, and run 'rowsync verify --repair'.";

  private static final int FORMAT = 1;

  public Layout {
    if (format != FORMAT) {
      throw new ConnectException(
          "A topic's layout is not in format 1, so a newer Rowsync made it.");
    }
  }

  /** Divides the rows that the table has now. */
  public static Layout of(MainTable table, int parts) throws SQLException {
    String id = HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextInt());
    return new Layout(FORMAT, id, parts, table.keyTypes(), new Quantiles(table, parts).find());
  }

  boolean hasIntegerKey() {
    return keyTypes.equals(List.of(MainTable.INTEGER));
  }
}
