package io.rowsync.source.poll;

import io.rowsync.database.Column;
import io.rowsync.database.Column.Trait;
import io.rowsync.database.Database;
import io.rowsync.database.KeyColumns;
import io.rowsync.database.Sql;
import io.rowsync.database.Table;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the keys of a table in the order of its tracking column. */
public final class TrackedTable implements TrackedRows {
  /** No zone is further ahead of another. */
  private static final int FURTHEST_AHEAD_HOURS = 26;

  /** An index is still watched: the server may stop using it. */
  private static final Duration CHEAP_INDEX_READ = Duration.ofMillis(50);

  private static final Duration CHEAP_SCAN = Duration.ofMillis(2);
  private static final int QUERIES_PER_POLL = 3;

  private final Database database;
  private final String name;
  private final Column tracking;
  private final KeyColumns order;
  private final KeyColumns key;
  private final String select;

  private TrackedTable(
      Database database, Table table, Column tracking, String suffix, String range) {
    this.database = database;
    this.name = table.name().name() + "." + tracking.name() + suffix;
    this.tracking = tracking;
    this.key = KeyColumns.of("t", table.key());
    this.order =
        KeyColumns.of(
            "t",
            table.key().equals(List.of(tracking))
                ? table.key()
                : Stream.concat(Stream.of(tracking), table.key().stream()).toList());
    this.select =
        "SELECT " + order.list() + " FROM " + table.name().quoted() + " t WHERE " + range + " AND ";
  }

  /**
   * The ranges to follow. Times ahead of the server's clock get a cursor of their own: otherwise
   * one row dated in the future would hide every change until then.
   */
  public static List<TrackedRows> ranges(
      Database database, Table table, Column tracking, String suffix) {
    String column = "t." + Sql.quote(tracking.name());
    if (!tracking.type().isClock()) {
      return List.of(new TrackedTable(database, table, tracking, suffix, column + " IS NOT NULL"));
    }
    String now = database.syntax().now(tracking.type());
    String ahead =
        column
            + " > "
            + now
            + database
                .syntax()
                .hoursAfter(now, FURTHEST_AHEAD_HOURS)
                .map(end -> " AND " + column + " <= " + end)
                .orElse("");
    return List.of(
        new TrackedTable(database, table, tracking, suffix, column + " <= " + now),
        new TrackedTable(database, table, tracking, suffix + ".ahead", ahead));
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public boolean isPosition(String text) {
    return order.fits(text);
  }

  @Override
  public boolean isCoarse() {
    return !tracking.is(Trait.MICROSECONDS) && !tracking.is(Trait.AUTO_INCREMENT);
  }

  @Override
  public boolean isIndexed() {
    return tracking.is(Trait.INDEXED);
  }

  @Override
  public boolean isCheap(long nanos) {
    Duration allowed = isIndexed() ? CHEAP_INDEX_READ : CHEAP_SCAN;
    return nanos < allowed.toNanos() + QUERIES_PER_POLL * database.roundTripNanos();
  }

  @Override
  public List<Change> between(@Nullable String after, @Nullable String through, int limit)
      throws SQLException {
    return read(after, through, order.list(), limit);
  }

  @Override
  public List<Change> newest(@Nullable String through, int limit) throws SQLException {
    List<Change> changes = new ArrayList<>(read(null, through, order.listDescending(), limit));
    Collections.reverse(changes);
    return changes;
  }

  private List<Change> read(
      @Nullable String after, @Nullable String through, String orderBy, int limit)
      throws SQLException {
    Sql sql =
        Sql.of(select)
            .plus(order.between(database.syntax(), after, through))
            .plus(" ORDER BY " + orderBy + database.syntax().limit(0, limit));
    return database.rows(sql).stream()
        .map(row -> new Change(order.read(row, 0), key.read(row, order.size() - key.size())))
        .toList();
  }
}
