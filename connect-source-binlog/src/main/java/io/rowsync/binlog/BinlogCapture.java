package io.rowsync.binlog;

import io.rowsync.database.Database;
import io.rowsync.database.TableName;
import io.rowsync.documents.plan.TableRead;
import io.rowsync.source.config.SourceConfig;
import io.rowsync.source.plan.Capture;
import io.rowsync.time.Time;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Follows every table through the server's binlog. */
public final class BinlogCapture implements Capture.Provider {
  @Override
  public String name() {
    return "binlog";
  }

  @Override
  public Capture open(Database database, SourceConfig config, Time time, Runnable wake) {
    BinlogServer server = new BinlogServer(database);
    return new Opened(database, server, new BinlogStream(server, config, wake), new HashSet<>());
  }

  private record Opened(
      Database database, BinlogServer server, BinlogStream stream, Set<TableName> tables)
      implements Capture {
    @Override
    public Following follow(String document, List<TableRead> reads) throws SQLException {
      List<Watch> watches = new ArrayList<>();
      Set<String> notes = new LinkedHashSet<>();
      for (TableRead read : reads) {
        watches.add(ReadWatch.of(read, database));
        watches.addAll(CascadeWatch.of(read, database));
        tables.add(read.table().name());
        notes.add(
            read.table().name()
                + (read.route() == null
                    ? " is linked to the main table by no chain of equal columns, so each change to it starts a sweep."
                    : read.table().key().isEmpty()
                        ? " is followed in the binlog, or by the sweep alone if it is a view."
                        : " is followed in the binlog."));
      }
      // A view has no key, and no events of its own.
      boolean seesEverything = reads.stream().noneMatch(read -> read.table().key().isEmpty());
      return new Following(
          List.of(new BinlogFeed(document, watches, stream, server)), notes, seesEverything);
    }

    @Override
    public List<String> problems() throws SQLException {
      return server.problems(tables);
    }

    @Override
    public void close() {
      stream.close();
    }
  }
}
