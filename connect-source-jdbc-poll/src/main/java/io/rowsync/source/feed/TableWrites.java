package io.rowsync.source.feed;

import io.rowsync.database.Catalog;
import io.rowsync.database.LastWrite;
import io.rowsync.database.TableName;
import io.rowsync.time.Time;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Asks the server which of a task's tables were written. With many tables, that one query costs far
 * less than a sweep of each.
 */
public final class TableWrites {
  private static final Logger log = LoggerFactory.getLogger(TableWrites.class);

  /** The server can miss a write, so a sweep is put off for no longer than this for each table. */
  private static final long TRUST_MILLIS_PER_TABLE = 100;

  /** With fewer, the trust would end before the next sweep is due. */
  private static final int FEWEST_TABLES = 30;

  private static final long ASK_EVERY_MILLIS = 1000;

  /** A slow answer is followed by a rest this many times as long. */
  private static final long REST = 50;

  private static final long ANSWER_LASTS_MILLIS = 3000;

  private final Catalog catalog;
  private final Time time;
  private final Set<TableName> watched = new HashSet<>();
  private final Map<TableName, Long> writeSeenAt = new HashMap<>();
  private Map<TableName, LastWrite> answer = Map.of();
  private long answerEndsAt = Long.MIN_VALUE;
  private long askAt = Long.MIN_VALUE;

  public TableWrites(Catalog catalog, Time time) {
    this.catalog = catalog;
    this.time = time;
  }

  public Stillness watch(List<TableName> tables) {
    watched.addAll(tables);
    return since -> areStill(tables, since);
  }

  private boolean areStill(List<TableName> tables, long since) {
    long now = time.millis();
    if (watched.size() < FEWEST_TABLES || now >= since + watched.size() * TRUST_MILLIS_PER_TABLE) {
      return false;
    }
    if (now >= askAt) {
      ask(now);
    }
    return now < answerEndsAt
        && tables.stream()
            .allMatch(
                table -> answer.containsKey(table) && writeSeenAt.getOrDefault(table, now) < since);
  }

  private void ask(long now) {
    Map<TableName, LastWrite> earlier = answer;
    try {
      answer = catalog.lastWrites(watched);
    } catch (SQLException e) {
      // The sweeps now run as usual, and report whatever is wrong.
      log.debug("Cannot tell which tables were written: {}", e.toString());
      answer = Map.of();
    }
    answer.forEach(
        (table, write) -> {
          LastWrite before = earlier.get(table);
          if (before == null || before.mayHideAnother() || !before.time().equals(write.time())) {
            writeSeenAt.put(table, now);
          }
        });
    answerEndsAt = now + ANSWER_LASTS_MILLIS;
    askAt = now + Math.max(ASK_EVERY_MILLIS, REST * (time.millis() - now));
  }
}
