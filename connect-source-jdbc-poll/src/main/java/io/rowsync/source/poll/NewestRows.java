package io.rowsync.source.poll;

import io.rowsync.database.Database;
import io.rowsync.documents.plan.TableRead;
import io.rowsync.documents.sql.Route;
import io.rowsync.engine.feed.Capture;
import io.rowsync.engine.feed.ChangeFeed;
import io.rowsync.engine.feed.Changes;
import io.rowsync.engine.feed.Tracer;
import io.rowsync.engine.scheduler.Job;
import io.rowsync.engine.scheduler.Step;
import io.rowsync.source.poll.TrackedRows.Change;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A log is read in order, so behind a mass update in it a single change would wait for seconds.
 * Meanwhile, and only then, this feed names a table's newest rows by its tracking column.
 */
public final class NewestRows implements ChangeFeed {
  private static final long INTERVAL_MILLIS = 100;

  private final TrackedRows rows;
  private final PollCost cost;
  private final Tracer tracer;
  private final List<ChangeFeed> log;
  private Set<Change> seen = Set.of();
  private long nextPollAt = Job.NOW;

  NewestRows(TrackedRows rows, Tracer tracer, List<ChangeFeed> log) {
    this.rows = rows;
    this.cost = new PollCost(rows);
    this.tracer = tracer;
    this.log = log;
  }

  /** The capture, with such feeds for the tables that have an indexed tracking column. */
  public static Capture beside(Capture log, Database database) {
    return new Capture() {
      @Override
      public Following follow(String document, List<TableRead> reads) throws SQLException {
        Following logged = log.follow(document, reads);
        List<ChangeFeed> feeds = new ArrayList<>(logged.feeds());
        for (int i = 0; i < reads.size(); i++) {
          feeds.addAll(of(reads.get(i), "#newest" + i, database, logged.feeds()));
        }
        return new Following(feeds, logged.notes(), logged.seesEverything(), logged.idle());
      }

      @Override
      public List<Job> jobs() {
        return log.jobs();
      }

      @Override
      public List<String> problems() throws SQLException {
        return log.problems();
      }

      @Override
      public void close() {
        log.close();
      }
    };
  }

  private static List<NewestRows> of(
      TableRead read, String suffix, Database database, List<ChangeFeed> log) {
    Route route = read.route();
    if (route == null || read.table().keyProblem().isPresent()) {
      return List.of();
    }
    return Tracking.columns(read.table(), List.of(), read.namedByQuery()).stream()
        .flatMap(column -> TrackedTable.ranges(database, read.table(), column, suffix).stream())
        .filter(TrackedRows::isIndexed)
        .map(rows -> new NewestRows(rows, PollCapture.tracer(database, route), log))
        .toList();
  }

  @Override
  public String name() {
    return rows.name();
  }

  @Override
  public Runnable start(@Nullable String position, Changes changes) {
    return () -> {};
  }

  @Override
  public long dueAt() {
    for (ChangeFeed feed : log) {
      if (feed.isFlooded()) {
        return nextPollAt;
      }
    }
    return Job.NEVER;
  }

  @Override
  public Step poll(Changes changes, long now) {
    return () -> {
      List<Change> newest = rows.newest(null, Changes.LIVE_ROWS);
      return () -> {
        changes.addCandidates(
            tracer,
            newest.stream().filter(row -> !seen.contains(row)).map(Change::rowKey).toList());
        seen = Set.copyOf(newest);
        nextPollAt = now + INTERVAL_MILLIS;
      };
    };
  }

  @Override
  public long costOf(long pollNanos) {
    return cost.of(pollNanos);
  }

  @Override
  public boolean isBehind() {
    return false;
  }

  @Override
  public @Nullable String position() {
    return null;
  }
}
