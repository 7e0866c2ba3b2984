package io.rowsync.source.db;

import static java.util.stream.Collectors.joining;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Set;
import java.util.regex.Pattern;

/** Opens connections that only read, in UTC, and that no server default can make lose data. */
public final class Sessions {
  /** A table that is locked for a backup or a migration must not hold up the task's others. */
  private static final long LONGEST_LOCK_WAIT_SECONDS = 2;

  /** Under these a stored zero date cannot be compared, or a CHAR comes back padded. */
  private static final Set<String> UNWANTED_MODES =
      Set.of("NO_ZERO_DATE", "NO_ZERO_IN_DATE", "TRADITIONAL", "PAD_CHAR_TO_FULL_LENGTH");

  /** Lets the server's own timeout, which ends the statement too, strike first. */
  private static final int NETWORK_SLACK_MILLIS = 1000;

  /** MySQL fails to sort a row with JSON that is larger, and allocates only what it uses. */
  private static final int SORT_BUFFER_BYTES = 128 << 20;

  private final ConnectionSettings settings;

  public Sessions(ConnectionSettings settings) {
    this.settings = settings;
  }

  public Connection open() throws SQLException {
    Connection connection = JdbcDriver.forUrl(settings.url()).connect(settings);
    try {
      prepare(connection);
      return connection;
    } catch (SQLException e) {
      try (connection) {
        throw e;
      }
    }
  }

  static boolean isMariaDb(Connection connection) throws SQLException {
    return connection.getMetaData().getDatabaseProductVersion().contains("MariaDB");
  }

  private void prepare(Connection connection) throws SQLException {
    long millis = settings.timeout().toMillis();
    connection.setNetworkTimeout(Runnable::run, (int) millis + NETWORK_SLACK_MILLIS);
    connection.setAutoCommit(true);
    // MariaDB would turn a long IN list into a subquery, which it plans worse.
    String serverSpecific =
        isMariaDb(connection)
            ? "in_predicate_conversion_threshold=0, max_statement_time=" + millis / 1000.0
            : "sort_buffer_size=" + SORT_BUFFER_BYTES + ", max_execution_time=" + millis;
    try (Statement statement = connection.createStatement()) {
      statement.execute(
          "SET SESSION time_zone='+00:00', sql_select_limit=18446744073709551615,"
              + " group_concat_max_len=1073741824, sql_mode='"
              + wantedModes(statement)
              + "', lock_wait_timeout="
              + Math.max(1, Math.min(LONGEST_LOCK_WAIT_SECONDS, millis / 2000))
              + ", "
              + serverSpecific);
      statement.execute("SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY");
    }
  }

  private static String wantedModes(Statement statement) throws SQLException {
    try (ResultSet modes = statement.executeQuery("SELECT @@sql_mode")) {
      modes.next();
      return Pattern.compile(",")
          .splitAsStream("ALLOW_INVALID_DATES," + modes.getString(1))
          .filter(mode -> !UNWANTED_MODES.contains(mode))
          .collect(joining(","));
    }
  }
}
