package io.rowsync.database.postgres;

import io.rowsync.database.ConnectionSettings;
import io.rowsync.database.Database;
import io.rowsync.database.Session;
import io.rowsync.database.SetupException;
import io.rowsync.database.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransactionRollbackException;
import java.util.regex.Pattern;
import org.postgresql.Driver;

/** Sessions of PostgreSQL. They stay in the server's zone, since each instant names its offset. */
final class PostgresSession implements Session {
  /** The driver logs a URL that it cannot read, password and all, so it is shown none. */
  private static final Pattern URL =
      Pattern.compile(
          "(?i)jdbc:postgresql://(?:(?:[\\w.-]++|\\[[\\w:.%]+])(?::\\d{1,5}+)?,?)++/[^/?]*(?:\\?.*)?");

  /**
   * Values are read as text. No statement is kept on the server, where ALTER TABLE would break its
   * plan. The buffer holds one fetch: rows that overflow it are too many for any batch.
   */
  private static final String OPTIONS =
      "binaryTransfer=false&binaryTransferEnable=&prepareThreshold=0&preferQueryMode=extended"
          + "&preparedStatementCacheQueries=0&stringtype=unspecified&autosave=never"
          + "&adaptiveFetch=false&maxResultBuffer=64M";

  /**
   * A single statement runs as READ COMMITTED, which takes its snapshot after any wait for a lock.
   * Compiling the long conditions of a batch would take longer than running them.
   */
  private static final String SETTINGS =
      """
      SET SESSION CHARACTERISTICS AS TRANSACTION ISOLATION LEVEL READ COMMITTED, READ ONLY;
      SET jit = off; SET standard_conforming_strings = on;
      SET bytea_output = hex; SET IntervalStyle = iso_8601; SET extra_float_digits = 3;
      """;

  /** With this off, a query that a policy would filter fails instead of hiding rows. */
  private static final String REFUSE_HIDDEN_ROWS =
      """
      SELECT set_config(name, 'off', false) FROM pg_catalog.pg_settings
      WHERE name = 'row_security' AND source NOT IN ('client', 'user', 'database user');
      """;

  /**
   * The driver starts each session in the JVM's zone, which hides the server's. A zone set for the
   * role or the database can still be read, and initdb gives the log the same zone as sessions.
   */
  private static final String USE_SERVER_ZONE =
      """
      SELECT set_config('TimeZone', COALESCE(
        (SELECT split_part(setting, '=', 2)
         FROM pg_catalog.pg_db_role_setting, unnest(setconfig) setting
         WHERE setting ILIKE 'timezone=%'
           AND setdatabase IN (0, (SELECT oid FROM pg_catalog.pg_database WHERE datname = current_database()))
           AND setrole IN (0, (SELECT oid FROM pg_catalog.pg_roles WHERE rolname = session_user))
         ORDER BY setrole DESC, setdatabase DESC LIMIT 1),
        current_setting('log_timezone')), false)
      """;

  /** Counts the tables that were read, and whose files are newer than the snapshot. */
  private static final Sql REWRITTEN_TABLES =
      Sql.of(
          """
          SELECT count(*) FROM pg_catalog.pg_locks l LEFT JOIN pg_catalog.pg_class c ON c.oid = l.relation
          WHERE l.pid = pg_backend_pid() AND l.locktype = 'relation'
            AND (c.oid IS NULL OR c.relfilenode NOT IN (0, pg_relation_filenode(l.relation)))
          """);

  @Override
  public Connection connect(ConnectionSettings settings) throws SQLException {
    String url = settings.url();
    if (!URL.matcher(url).matches()) {
      throw ConnectionSettings.badUrl();
    }
    // Its error would quote the URL.
    if (Driver.parseURL("jdbc:postgresql" + url.substring(url.indexOf("://")), null) == null) {
      throw new SetupException(
          "connection.url",
          "The driver cannot read the URL. Check its port and options, and write each % as %25.");
    }
    long seconds = Math.max(1, settings.connectMillis() / 1000);
    return settings.connect(
        new Driver(), OPTIONS + "&connectTimeout=" + seconds + "&socketTimeout=" + seconds);
  }

  @Override
  public void prepare(Connection connection, ConnectionSettings settings) throws SQLException {
    long millis = settings.timeout().toMillis();
    settings.limitNetworkWait(connection);
    Session.execute(
        connection,
        SETTINGS
            + ("SET statement_timeout = "
                + millis
                + "; SET idle_in_transaction_session_timeout = "
                + millis)
            + ("; SET lock_timeout = '" + settings.lockWaitSeconds() + "s';")
            + REFUSE_HIDDEN_ROWS
            + USE_SERVER_ZONE);
  }

  /** A table that ALTER TABLE or TRUNCATE has rewritten looks empty to an older snapshot. */
  @Override
  public <T> T inSnapshot(Database database, Database.Work<T> work) throws SQLException {
    database.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ");
    T result = work.run();
    if (!database.text(REWRITTEN_TABLES).equals("0")) {
      throw new SQLTransactionRollbackException("A table was rewritten while it was read", "40001");
    }
    return result;
  }
}
