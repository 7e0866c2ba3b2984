package io.rowsync.database.mysql;

import io.rowsync.database.Database;
import io.rowsync.database.Replication;
import io.rowsync.database.SqlErrors;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;

/** Reads a replica's status. With several sources, the worst one counts. */
final class MySqlReplication {
  private static final int SYNTAX_ERROR = 1064;

  /** One spelling of the statement and its columns. */
  private record Words(String statement, String replica, String source, String privilege) {}

  private static final Words MARIADB =
      new Words("SHOW ALL SLAVES STATUS", "Slave", "Master", "SLAVE MONITOR");
  private static final Words MYSQL =
      new Words("SHOW REPLICA STATUS", "Replica", "Source", "REPLICATION CLIENT");

  /** Before 8.0.22. */
  private static final Words OLD_MYSQL =
      new Words("SHOW SLAVE STATUS", "Slave", "Master", "REPLICATION CLIENT");

  private MySqlReplication() {}

  static Replication of(Database database) throws SQLException {
    List<Words> spellings = database.isMariaDb() ? List.of(MARIADB) : List.of(MYSQL, OLD_MYSQL);
    // A refusal is caught in here, or it would cost the connection.
    return database.use(connection -> ask(connection, spellings));
  }

  private static Replication ask(Connection connection, List<Words> spellings) throws SQLException {
    for (Words words : spellings) {
      try (Statement statement = connection.createStatement();
          ResultSet sources = statement.executeQuery(words.statement())) {
        return worst(sources, words);
      } catch (SQLException e) {
        if (SqlErrors.isPrivilegeMissing(e)) {
          return new Replication.Forbidden(words.privilege());
        } else if (e.getErrorCode() != SYNTAX_ERROR) {
          throw e;
        }
      }
    }
    return new Replication.Unknown();
  }

  private static Replication worst(ResultSet sources, Words words) throws SQLException {
    long seconds = -1;
    while (sources.next()) {
      for (String thread : List.of("SQL", "IO")) {
        String running = words.replica() + "_" + thread + "_Running";
        if (!"Yes".equals(sources.getString(running))) {
          // The error's text is left out, since it can quote a statement with its secrets.
          long error = sources.getLong("Last_" + thread + "_Errno");
          return new Replication.Stopped(
              "%s has %s: %s%s. If it is no longer a replica, run RESET REPLICA ALL."
                  .formatted(
                      words.statement(),
                      running,
                      sources.getString(running),
                      error == 0 ? "" : ", after error " + error));
        }
      }
      seconds = Math.max(seconds, sources.getLong("Seconds_Behind_" + words.source()));
    }
    return seconds < 0
        ? new Replication.Unknown()
        : new Replication.Running(Duration.ofSeconds(seconds));
  }
}
