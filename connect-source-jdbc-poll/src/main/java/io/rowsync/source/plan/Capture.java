package io.rowsync.source.plan;

import io.rowsync.database.Database;
import io.rowsync.database.SetupException;
import io.rowsync.database.mysql.MySqlSyntax;
import io.rowsync.documents.plan.TableRead;
import io.rowsync.source.config.SourceConfig;
import io.rowsync.source.config.SourceKeys;
import io.rowsync.source.feed.ChangeFeed;
import io.rowsync.source.feed.Stillness;
import io.rowsync.time.Time;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.ServiceLoader;
import java.util.stream.Stream;

/** A way of noticing changes, for all of a task's definitions. */
public interface Capture extends AutoCloseable {

  /** For plans that only build documents. */
  Capture NONE = (document, reads) -> new Following(List.of(), List.of(), false);

  /** Found by ServiceLoader, so that this module needs none of the other captures' libraries. */
  interface Provider {
    /** The value of the capture key. */
    String name();

    /** Call {@code wake} when a feed becomes due sooner than it said. */
    Capture open(Database database, SourceConfig config, Time time, Runnable wake);
  }

  /**
   * How one definition is followed.
   *
   * @param notes sentences for the log
   * @param seesEverything whether the feeds report deletes and all else, so sweeps can be rare
   */
  record Following(
      List<ChangeFeed> feeds,
      Collection<String> notes,
      boolean seesEverything,
      Stillness stillness) {
    public Following(List<ChangeFeed> feeds, Collection<String> notes, boolean seesEverything) {
      this(feeds, notes, seesEverything, Stillness.UNKNOWN);
    }

    Following withUnseen(String note) {
      return new Following(feeds, Stream.concat(notes.stream(), Stream.of(note)).toList(), false);
    }
  }

  static Capture open(Database database, SourceConfig config, Time time, Runnable wake) {
    if (config.capture().equals("binlog") && !(database.syntax() instanceof MySqlSyntax)) {
      throw new SetupException(
          SourceKeys.CAPTURE,
          "Only MySQL and MariaDB have a binlog. For this database, set capture=poll.");
    }
    for (Provider provider : ServiceLoader.load(Provider.class, Capture.class.getClassLoader())) {
      if (provider.name().equals(config.capture())) {
        return provider.open(database, config, time, wake);
      }
    }
    throw new SetupException(
        SourceKeys.CAPTURE,
        "This build has no " + config.capture() + " capture. Use rowsync-connect.jar.");
  }

  /** Makes feeds that do nothing until they are started. */
  Following follow(String document, List<TableRead> reads) throws SQLException;

  /** What the server or the user lacks for this capture, each with its fix. */
  default List<String> problems() throws SQLException {
    return List.of();
  }

  @Override
  default void close() {}
}
