package io.rowsync.source.db;

import static java.util.stream.Collectors.joining;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Set;
import java.util.regex.Pattern;

/** Sessions of MySQL and MariaDB, which run in UTC unless they are moved. */
record MySqlSession(MySqlDriver driver) implements Session {
  /** Under these a stored zero date cannot be compared, or a CHAR comes back padded. */
  private static final Set<String> UNWANTED_MODES =
      Set.of("NO_ZERO_DATE", "NO_ZERO_IN_DATE", "TRADITIONAL", "PAD_CHAR_TO_FULL_LENGTH");

  /** MySQL fails to sort a row with JSON that is larger, and allocates only what it uses. */
  private static final int SORT_BUFFER_BYTES = 128 << 20;

  private static final Set<String> VALUE_CUT = Set.of("1260", "1301");
  private static final String ROWS_LEFT_OUT = "1931";

  static boolean isMariaDb(Connection connection) throws SQLException {
    return connection.getMetaData().getDatabaseProductVersion().contains("MariaDB");
  }

  @Override
  public Connection connect(ConnectionSettings settings) throws SQLException {
    return driver.connect(settings);
  }

  @Override
  public void prepare(Connection connection, ConnectionSettings settings) throws SQLException {
    long millis = settings.timeout().toMillis();
    settings.limitNetworkWait(connection);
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
              + settings.lockWaitSeconds()
              + ", "
              + serverSpecific);
      statement.execute("SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY");
      keepManyWarnings(statement);
    }
  }

  @Override
  public void useServerZone(Connection connection, boolean serverZone) throws SQLException {
    Session.execute(
        connection, serverZone ? "SET time_zone=@@global.time_zone" : "SET time_zone='+00:00'");
  }

  /** The server only warns when it cuts a GROUP_CONCAT, a CONCAT or MariaDB's recursion short. */
  @Override
  public void requireLastResultWhole(Database database) throws SQLException {
    for (Row warning : database.rows(Sql.of("SHOW WARNINGS"))) {
      if (VALUE_CUT.contains(warning.text(1))) {
        throw new SetupException(
            "documents",
            "The server cut a value short: "
                + warning.text(2)
                + ". Raise its max_allowed_packet, or use a nested query.");
      }
      if (warning.text(1).equals(ROWS_LEFT_OUT)) {
        throw new SetupException(
            "documents",
            "The server left rows out. Raise the limit that it names: " + warning.text(2));
      }
    }
  }

  /** Past the first 64 or 1,024, the server would drop the warning that it has cut a value. */
  private static void keepManyWarnings(Statement statement) throws SQLException {
    try {
      statement.execute("SET SESSION max_error_count=65535");
    } catch (SQLException e) {
      // Some versions of MySQL let only an administrator set it.
      if (!SqlErrors.isPrivilegeMissing(e)) {
        throw e;
      }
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
