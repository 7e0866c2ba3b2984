package io.rowsync.database.postgres;

import io.rowsync.database.Database;
import io.rowsync.database.Replication;
import io.rowsync.database.Row;
import io.rowsync.database.Sql;
import java.sql.SQLException;
import java.time.Duration;

/** Reads a streaming standby's status, with what any user may ask. */
final class PostgresReplication {
  /**
   * Whether it streams or has; whether it is paused; whether it has a primary now; its lag. The age
   * of the last commit counts only while there is more to replay, since the primary may be idle.
   */
  private static final String STANDBY =
      """
      SELECT pg_last_wal_receive_lsn() IS NOT NULL, pg_is_wal_replay_paused(),
        EXISTS (SELECT FROM pg_catalog.pg_stat_wal_receiver),
        CASE WHEN pg_last_wal_receive_lsn() > pg_last_wal_replay_lsn()
          THEN GREATEST(0, 1000 * extract(epoch FROM
            clock_timestamp() - COALESCE(pg_last_xact_replay_timestamp(), pg_postmaster_start_time())))::bigint
          ELSE 0 END
      WHERE pg_is_in_recovery()
      """;

  private PostgresReplication() {}

  static Replication of(Database database) throws SQLException {
    for (Row standby : database.rows(Sql.of(STANDBY))) {
      if (Boolean.parseBoolean(standby.text(1))) {
        return new Replication.Stopped("Its replay is paused. Run SELECT pg_wal_replay_resume().");
      }
      if (Boolean.parseBoolean(standby.text(0))) {
        return Boolean.parseBoolean(standby.text(2))
            ? new Replication.Running(Duration.ofMillis(Long.parseLong(standby.text(3))))
            : new Replication.Stopped("It has no connection to its primary.");
      }
    }
    return new Replication.Unknown();
  }
}
