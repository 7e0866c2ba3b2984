package io.rowsync.source.plan;

import io.rowsync.source.build.DocumentBuilder;
import io.rowsync.source.config.SourceConfig;
import io.rowsync.source.db.Column;
import io.rowsync.source.db.Database;
import io.rowsync.source.db.Sql;
import io.rowsync.source.db.Table;
import io.rowsync.source.feed.ChangeFeed;
import io.rowsync.source.feed.PollFeed;
import io.rowsync.source.feed.PollPace;
import io.rowsync.source.feed.Tracer;
import io.rowsync.source.feed.TrackedRows;
import io.rowsync.source.feed.TrackedTable;
import io.rowsync.source.sync.Definition;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Collects the feeds of one definition, and says in words how each table is followed. */
final class Feeds {
  private static final int ROWS_PER_POLL = 2000;

  private final Database database;
  private final SourceConfig config;
  private final PollPace pace;
  private final List<ChangeFeed> feeds = new ArrayList<>();
  private final Map<String, Integer> mentions = new HashMap<>();
  private final Set<String> notes = new LinkedHashSet<>();

  Feeds(Database database, SourceConfig config, PollPace pace) {
    this.database = database;
    this.config = config;
    this.pace = pace;
  }

  void follow(Table table, Tracer tracer, List<Column> namedByQuery) {
    List<Column> columns = Tracking.columns(table, config.trackingColumns(), namedByQuery);
    if (table.keyProblem().isPresent() || columns.isEmpty()) {
      leaveToSweep(table, "it " + table.keyProblem().orElse("has no tracking column"));
      return;
    }
    int mention = mentions.merge(table.name().name(), 1, Integer::sum);
    for (Column column : columns) {
      for (TrackedRows rows :
          TrackedTable.ranges(database, table, column, mention == 1 ? "" : "#" + mention)) {
        feeds.add(new PollFeed(rows, tracer, pace, config.pollLookbackMillis(), ROWS_PER_POLL));
      }
      notes.add(table.name() + " is polled by " + column.name() + caveat(table, column) + ".");
    }
  }

  void leaveToSweep(Table table, String reason) {
    notes.add(table.name() + " is followed by the sweep alone, because " + reason + ".");
  }

  void note(String sentence) {
    notes.add(sentence);
  }

  Definition.Plan plan(DocumentBuilder builder, long estimatedRows) {
    return new Definition.Plan(builder, feeds, estimatedRows, String.join(" ", notes));
  }

  private static String caveat(Table table, Column column) {
    if (!column.is(Column.Trait.INDEXED)) {
      return ", seldom if the table is large, until you run: ALTER TABLE "
          + table.name().quoted()
          + " ADD INDEX ("
          + Sql.quote(column.name())
          + ")";
    }
    return column.is(Column.Trait.AUTO_INCREMENT) ? " for inserts, and swept for updates" : "";
  }
}
