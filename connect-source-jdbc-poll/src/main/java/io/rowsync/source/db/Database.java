package io.rowsync.source.db;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One read-only connection, opened on first use and again after any error. Not thread-safe. */
public final class Database implements AutoCloseable {
  /** Work that may fail with a database error. */
  @FunctionalInterface
  public interface Work<T> {
    T run() throws SQLException;
  }

  /** Moves a session to the zone that other clients get. */
  public static final String USE_SERVER_ZONE = "SET time_zone=@@global.time_zone";

  private static final Logger log = LoggerFactory.getLogger(Database.class);

  private static final Set<String> VALUE_CUT = Set.of("1260", "1301");

  private final JdbcDriver driver;
  private final Work<Connection> connections;
  private @Nullable Connection connection;

  public Database(ConnectionSettings settings) {
    this(settings, new Sessions(settings)::open);
  }

  /** Takes its connection from a pool of those that {@link Sessions} has opened. */
  public Database(ConnectionSettings settings, Work<Connection> connections) {
    this.driver = JdbcDriver.forUrl(settings.url());
    this.connections = connections;
  }

  /** All rows of a result that is known to be small. */
  public List<Row> rows(Sql sql) throws SQLException {
    List<Row> rows = new ArrayList<>();
    stream(sql, columns -> {}, rows::add);
    return rows;
  }

  /** The keys that a query for just those columns returns. */
  public List<String> keys(Sql sql, KeyColumns key) throws SQLException {
    List<String> keys = new ArrayList<>();
    stream(sql, columns -> {}, row -> keys.add(key.read(row, 0)));
    return keys;
  }

  /** The columns that a query returns. */
  public List<ResultColumn> describe(Sql sql) throws SQLException {
    List<ResultColumn> described = new ArrayList<>();
    stream(sql, described::addAll, row -> {});
    return described;
  }

  /** Passes on the result's columns, then each row as it arrives. */
  public void stream(Sql sql, Consumer<List<ResultColumn>> onColumns, Consumer<Row> onRow)
      throws SQLException {
    try (PreparedStatement statement = connection().prepareStatement(sql.text())) {
      statement.setFetchSize(driver.streamingFetchSize);
      for (int i = 0; i < sql.values().size(); i++) {
        Object value = sql.values().get(i);
        statement.setObject(i + 1, value.equals(Sql.NULL) ? null : value);
      }
      try (ResultSet result = statement.executeQuery()) {
        List<ResultColumn> columns = ResultColumn.of(result.getMetaData());
        onColumns.accept(columns);
        while (result.next()) {
          onRow.accept(read(result, columns.size()));
        }
      }
    } catch (SQLException e) {
      // A fresh connection also keeps a driver's failover from running without our session.
      close();
      throw e;
    }
  }

  /** Runs several queries against one snapshot. */
  public <T> T inSnapshot(Work<T> work) throws SQLException {
    return between("START TRANSACTION", work, "COMMIT");
  }

  /** Runs queries in the zone that other clients get. All others run in UTC. */
  public <T> T inServerZone(Work<T> work) throws SQLException {
    return between(USE_SERVER_ZONE, work, "SET time_zone='+00:00'");
  }

  /** The server cuts an overlong GROUP_CONCAT or CONCAT short with only a warning. */
  public void requireLastResultWhole() throws SQLException {
    for (Row warning : rows(Sql.of("SHOW WARNINGS"))) {
      if (VALUE_CUT.contains(warning.text(1))) {
        throw new SetupException(
            "documents",
            "The server cut a value short: "
                + warning.text(2)
                + ". Raise its max_allowed_packet, or use a nested query.");
      }
    }
  }

  public boolean isMariaDb() throws SQLException {
    return Sessions.isMariaDb(connection());
  }

  /** The session's {@code sql_mode}. */
  public Set<String> modes() throws SQLException {
    return Set.of(rows(Sql.of("SELECT @@sql_mode")).get(0).text(0).split(","));
  }

  private <T> T between(String before, Work<T> work, String after) throws SQLException {
    execute(before);
    try {
      return work.run();
    } finally {
      if (connection != null) {
        execute(after);
      }
    }
  }

  private Row read(ResultSet result, int columns) throws SQLException {
    byte[] @Nullable [] cells = new byte[columns][];
    for (int i = 0; i < columns; i++) {
      cells[i] = driver.read(result, i + 1);
    }
    return new Row(cells);
  }

  private void execute(String sql) throws SQLException {
    try (Statement statement = connection().createStatement()) {
      statement.execute(sql);
    } catch (SQLException e) {
      close();
      throw e;
    }
  }

  private Connection connection() throws SQLException {
    if (connection == null) {
      connection = connections.run();
    }
    return connection;
  }

  @Override
  public void close() {
    Connection closing = connection;
    connection = null;
    if (closing != null) {
      try {
        closing.close();
      } catch (SQLException e) {
        log.debug("Closing the connection failed: {}", SqlErrors.describe(e));
      }
    }
  }
}
